/** A small file of every format that pins `demo` at a version, beside a package that never changes. */

export const digest = (seed: string) => Buffer.from(seed).toString("hex").padEnd(64, "0").slice(0, 64);
export const HOST = "https://files.pythonhosted.org/packages";
export const wheel = (name: string, version: string) => `${name}-${version}-py3-none-any.whl`;

export function uvPackage(name: string, version: string, more = "", registry = "https://pypi.org/simple"): string {
  const file = wheel(name, version);
  return `
[[package]]
name = "${name}"
version = "${version}"
source = { registry = "${registry}" }
${more}
wheels = [
    { url = "${HOST}/${file}", hash = "sha256:${digest(file)}", size = 10, upload-time = "2025-01-01T00:00:00Z" },
]
`;
}

export const uvLock = (...packages: string[]) =>
  `version = 1\nrevision = 3\nrequires-python = ">=3.9"\n${packages.join("")}`;

export const uvProject = (dependencies: string, name = "app") =>
  `\n[[package]]\nname = "${name}"\nversion = "0.1"\nsource = { editable = "." }\ndependencies = [${dependencies}]\n`;

const files = (name: string, version: string) =>
  `[{file = "${wheel(name, version)}", hash = "sha256:${digest(wheel(name, version))}"}]`;
export const lockPackage = (name: string, version: string, more = "") =>
  `\n[[package]]\nname = "${name}"\nversion = "${version}"\nfiles = ${files(name, version)}\n${more}`;
export const poetryLock = (...packages: string[]) =>
  `${packages.join("")}\n[metadata]\nlock-version = "2.1"\npython-versions = "^3.9"\n`;
export const pdmLock = (...packages: string[]) => `[metadata]\nlock_version = "4.5.0"\n${packages.join("")}`;

export function pipfileLock(packages: object, sources = [{ name: "pypi", url: "https://pypi.org/simple" }]): string {
  return JSON.stringify({ _meta: { "pipfile-spec": 6, sources }, default: packages, develop: {} }, null, 4);
}

const pylockPackage = (name: string, version: string) => `
[[packages]]
name = "${name}"
version = "${version}"
wheels = [{ url = "${HOST}/${wheel(name, version)}", upload-time = 2025-01-01T00:00:00Z, hashes = { sha256 = "${digest(wheel(name, version))}" } }]
`;

const pixiPackage = (name: string, version: string) =>
  `- pypi: ${HOST}/${wheel(name, version)}\n  name: ${name}\n  version: ${version}\n  sha256: ${digest(wheel(name, version))}\n`;

export const SAMPLES: Record<string, (version: string) => string> = {
  "requirements.txt": (version) =>
    `# Tools\ndemo==${version} \\\n    --hash=sha256:${digest(wheel("demo", version))}\nsteady==1.0\n`,
  "uv.lock": (version) =>
    uvLock(uvProject('{ name = "demo" }, { name = "steady" }'), uvPackage("demo", version), uvPackage("steady", "1.0")),
  "script.py.lock": (version) =>
    uvLock('[manifest]\nrequirements = [{ name = "demo" }]\n', uvPackage("demo", version), uvPackage("steady", "1.0")),
  "poetry.lock": (version) => poetryLock(lockPackage("demo", version), lockPackage("steady", "1.0")),
  "pdm.lock": (version) =>
    pdmLock(lockPackage("demo", version, 'dependencies = ["steady>=1"]\n'), lockPackage("steady", "1.0")),
  "pylock.toml": (version) =>
    `lock-version = "1.0"\n${pylockPackage("demo", version)}${pylockPackage("steady", "1.0")}`,
  "Pipfile.lock": (version) =>
    pipfileLock({
      demo: { hashes: [`sha256:${digest(wheel("demo", version))}`], version: `==${version}` },
      steady: { version: "==1.0" },
    }),
  "pixi.lock": (version) =>
    `version: 6\npackages:\n- conda: https://conda.example/python-3.12.conda\n${pixiPackage("demo", version)}${pixiPackage("steady", "1.0")}`,
  Pipfile: (version) => `[packages]\ndemo = "==${version}"\n\n[dev-packages]\nsteady = { version = "*" }\n`,
  "pyproject.toml": (version) =>
    `[project]\nname = "app"\ndependencies = [\n    "demo==${version}",\n    "steady>=1",\n]\n`,
  "poetry/pyproject.toml": (version) =>
    `[tool.poetry.dependencies]\npython = "^3.9"\ndemo = "${version}"\nsteady = "^1.0"\n`,
  "setup.cfg": (version) =>
    `[metadata]\nname = app\n\n[options]\ninstall_requires =\n    demo==${version}\n    steady>=1\n`,
  "setup.py": (version) =>
    `from setuptools import setup\n\nsetup(\n    name="app",\n    install_requires=[\n        "demo==${version}",\n        "steady>=1",\n    ],\n)\n`,
  "tox.ini": (version) => `[testenv]\ndeps =\n    demo==${version}\n    steady>=1\n`,
  "tox.toml": (version) => `[env_run_base]\ndeps = [\n    "demo==${version}",\n    "steady>=1",\n]\n`,
  "hatch.toml": (version) => `[envs.default]\ndependencies = [\n    "demo==${version}",\n    "steady>=1",\n]\n`,
  "uv.toml": (version) => `constraint-dependencies = [\n    "demo==${version}",\n    "steady>=1",\n]\n`,
  "pixi.toml": (version) => `[pypi-dependencies]\ndemo = "==${version}"\nsteady = { version = "*" }\n`,
  "custom_components/app/manifest.json": (version) =>
    JSON.stringify({ domain: "app", requirements: [`demo==${version}`, "steady>=1"] }, null, 2),
  ".pre-commit-config.yaml": (version) =>
    `repos:\n  - repo: local\n    hooks:\n      - id: mypy\n        additional_dependencies:\n          - demo==${version}\n          - steady>=1\n`,
  "environment.yml": (version) =>
    `name: app\ndependencies:\n  - python=3.10\n  - pip:\n      - demo==${version}\n      - steady==1.0\n`,
};
