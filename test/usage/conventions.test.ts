// A line that ends in `#!` breaks with the new release.
import { expect, test } from "@jest/globals";
import { linesOf, marked, search, updated } from "./support.js";

const release = (settings: string[], options: string[]) => ({
  "django/__init__.py": "",
  "django/conf/__init__.py":
    "class LazySettings:\n    def __getattr__(self, name): return load(name)\nsettings = LazySettings()",
  "django/conf/global_settings.py": ["DEBUG", "TIME_ZONE", ...settings].map((name) => `${name} = None\n`).join(""),
  "django/db/__init__.py": "",
  "django/db/models/__init__.py": "class Model: pass",
  "django/db/models/options.py": `DEFAULT_NAMES = ${JSON.stringify(["ordering", ...options])}`,
});
const update = await updated(release(["OLD_STORE"], ["old_index"]), release([], []), "django");

test.each(
  Object.entries({
    "a module of settings": { "site/base.py": "import django\nDEBUG = TIME_ZONE = 1\nOLD_STORE = 'a' #!\nOURS = 1" },
    "a module of settings that imports nothing": { "site/settings.py": "DEBUG = 1\nOLD_STORE = 'a' #!" },
    "a constant in another module": "import django\nOLD_STORE = 'a'",
    "a setting that is read": "from django.conf import settings\nsettings.OLD_STORE #!\nsettings.DEBUG\nsettings.OURS",
    "one that is read with care":
      "from django.conf import settings\ngetattr(settings, 'OLD_STORE', 1)\ntry: settings.OLD_STORE\nexcept AttributeError: pass",
    "another object's attribute": "import django, other\nother.settings.OLD_STORE",
    "a setting as a keyword": "from django.conf import settings\nsettings.configure(DEBUG=1, OLD_STORE=1) #!",
    "an option of a model":
      "from django.db import models\nclass A(models.Model):\n  class Meta:\n    ordering = []\n    old_index = [] #!",
    "an option of another class": "import django\nclass A:\n  class Meta:\n    old_index = []",
  }),
)("%s", (_name, source) => {
  expect(linesOf(search(source, [update]).packages[0].impact)).toEqual(marked(source, "#!"));
});

test("the parameters of a pytest hook have the types that its specification gives", async () => {
  const pytest = (members: string) => ({
    "pytest/__init__.py": "",
    "_pytest/__init__.py": "",
    "_pytest/config.py": `class Config:\n    def getini(self): pass\n${members}`,
    "_pytest/hookspec.py": "from .config import Config\ndef pytest_report(stage, config: Config): pass",
  });
  const source = {
    "tests/conftest.py":
      "def pytest_report(config):\n  config.warn() #!\n  config.getini()\ndef other(config): config.warn()",
  };
  const { packages } = search(source, [await updated(pytest("    def warn(self): pass"), pytest(""), "pytest")]);
  expect(linesOf(packages[0].impact)).toEqual(marked(source, "#!"));
});
