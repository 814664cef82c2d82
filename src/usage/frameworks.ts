// The conventions of frameworks. They say only where to look: what a release changed is read from its wheels.

export const DJANGO = {
  name: "django",
  settingsPath: /settings/,
  defaults: "django.conf.global_settings",
  settings: "django.conf.settings",
  /** The functions that take settings as keyword arguments. */
  setters: /^(?:configure|override_settings|settings)$/,
  options: "django.db.models.options.DEFAULT_NAMES",
  meta: "django.db.models.Model.Meta",
  appLists: /_APPS\b/,
  /** An app may be listed by the path of its `AppConfig` class. */
  appConfig: /\.apps\.\w+$/,
  /** The modules of an installed app that are imported at start-up, and those that only the admin site imports. */
  appModules: /^(?:apps|models|templatetags\.\w+)$/,
  admin: { apps: ["django.contrib.admin", "django.contrib.admin.apps.AdminConfig"], module: "admin" },
};

export const PYTEST = {
  name: "pytest",
  pluginPath: /(?:^|\/)conftest\.py$/,
  pluginGroup: "pytest11",
  hookPrefix: "pytest_",
  /** The hooks that are called only when something has gone wrong. */
  rareHooks: /_(?:internalerror|keyboard_interrupt|exception_interact|pdb)$/,
  /** The module that declares each hook, with the types of its parameters. */
  hooks: "_pytest.hookspec",
};

/** A framework finds some files by their paths, so those files use the framework even without importing it. */
export function frameworksReading(path: string): string[] {
  return [
    ...(DJANGO.settingsPath.test(path) ? [DJANGO.name] : []),
    ...(PYTEST.pluginPath.test(path) ? [PYTEST.name] : []),
  ];
}
