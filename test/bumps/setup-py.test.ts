import { expect, test } from "@jest/globals";
import { bumpsOf, edited } from "./change.js";

const script = (body: string) => `from setuptools import setup\n${body}\n`;
/** `V` goes from 1 to 2. */
const bumped = (body: string) =>
  edited("setup.py", script(body.replaceAll(/\bV\b/g, "1")), script(body.replaceAll(/\bV\b/g, "2")));

test.each([
  'setup(install_requires=("a==V",))',
  'setup(install_requires="""\n  b\n  a==V  # why\n""")',
  'setup(tests_require="""a==V""".strip().splitlines())',
  'R = ["a==V"]\nsetup(install_requires=R)',
  'R = ["b"]\nsetup(install_requires=R + ["c"] + [*R, "a==V"])',
  'R = ["b"]\nR = R + ["a==V"]\nsetup(install_requires=sorted(set(R)))',
  'R = []\nif old:\n    R += ["a==V"]\nsetup(install_requires=R)',
  'R = []\nR.append("a==V")\nsetup(install_requires=R)',
  'setup(install_requires=["a==V"] if old else None)',
  'E = {"x": ["a==V"]}\nE["all"] = sum(E.values(), [])\nsetup(extras_require=E)',
  'E = {}\nE.setdefault("x", []).append("a==V")\nsetup(extras_require=E)',
  'E = dict(x=["b"])\nE.update(y=["a==V"])\nsetup(extras_require=E)',
  'D = {"run": ["a==V"], "words": ["not one"]}\nsetup(install_requires=D["run"])',
  'PIN = "V"\nsetup(install_requires=[f"a=={PIN}"])',
  'PIN = "V"\nsetup(install_requires=["a==" + PIN])',
  'options = dict(install_requires=["a==V"])\nsetup(**options)',
  'options = {}\noptions["setup_requires"] = ["a==V"]\nsetup(**options)',
  'def main():\n    r = ["a==V"]\n    setuptools.setup(install_requires=r)',
  'ALL = ["a==V", "b"]\nBY_NAME = {name_of(each): each for each in ALL}\nsetup(install_requires=[BY_NAME["a"]])',
])("reads %j", async (body) => {
  expect(await bumped(body)).toEqual(["a 1 > 2"]);
});

test.each([
  'setup(install_requires=["a==%s" % "V"])',
  'setup(install_requires=["a=={}".format(V)])',
  'pin = "a=="\npin += "V"\nsetup(install_requires=[pin])',
  'def pins():\n    return ["==".join(("a", "V"))]\nsetup(install_requires=pins())',
  'def make(version):\n    setup(install_requires=["a==" + version])\nmake("V")',
  'R = []\nfor name, version in [("a", "V")]:\n    R.append(f"{name}=={version}")\nsetup(install_requires=R)',
  'R = []\nadd(R, "a==V")\nsetup(install_requires=R)',
  'setup(**load("options-V.json"))',
])("names %j as unread", async (body) => {
  expect(await bumped(body)).toEqual([
    expect.stringMatching(/^line \d of `setup.py`: it computes a requirement, and is never run$/),
  ]);
});

test.each([
  'setup(version="V", install_requires=open("requirements.txt").read().splitlines())',
  'def read(name):\n    return open(name).readlines()  # V\nsetup(version="V", install_requires=read("r.txt"))',
  'setup(name="my-app", extras_require={"all": ["my_app[x]==V"]})',
  "options = dict(cmdclass=commands(V))\nsetup(**options)",
  'setup(description="try a==V", python_requires=">=3.V")',
])("finds nothing in %j", async (body) => {
  expect(await bumped(body)).toEqual([]);
});

test("a module that only shares the name is no dependency file", async () => {
  expect(
    await edited("app/setup.py", "def setup(**kw):\n  run(**kw, a=1)", "def setup(**kw):\n  run(**kw, a=2)"),
  ).toEqual([]);
});

test("a file that does not parse is named, and what can be read of it is", async () => {
  expect(await bumped('setup(install_requires=["a==V"])\nx = = 1')).toEqual([
    "a 1 > 2",
    "an entry of `setup.py`: it is not valid Python 3",
  ]);
});

test("an entry has its line, its extra's marker, and the project's Pythons", async () => {
  const body = 'setup(python_requires=">=3.9", extras_require={\n"test:os_name==\'nt\'": [\n"a==1"]})';
  const { changes } = await bumpsOf({}, { "setup.py": script(body) });
  expect(changes).toMatchObject([
    {
      development: true,
      sites: [{ line: 4, marker: "os_name=='nt'", python: { specifier: ">=3.9", file: "setup.py" } }],
    },
  ]);
});

test("names that double each other, or form a long chain, give an answer", async () => {
  const chain = (length: number, value: (name: string) => string) =>
    Array.from({ length }, (_, n) => `r${n + 1} = ${value(`r${n}`)}`).join("\n");
  const doubled = `r0 = ["a==V"]\n${chain(60, (name) => `${name} + ${name}`)}\nsetup(install_requires=r60)`;
  expect(await bumped(doubled)).toEqual([expect.stringContaining("past the limit")]);
  expect(await bumped(`r0 = ["a==V"]\n${chain(5000, (name) => name)}\nsetup(install_requires=r5000)`)).toEqual([
    "a 1 > 2",
  ]);
});
