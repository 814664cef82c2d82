"""Prints what Python's `packaging` answers for awkward versions, specifiers, markers and requirements.

    python scripts/packaging-table.py > test/python/fixtures/packaging.jsonl

Each line is one case. Where a case has many answers they form a string, with one character for each probe.
"""

import json
from itertools import product

import packaging
from packaging.markers import Marker, UndefinedComparison
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

RELEASES = ["0", "1", "1.0.0", "1.0.1", "1.10", "1!1.0"]
SUFFIXES = ["", ".dev0", ".dev2", "a1", "a1.dev1", "a1.post1", "b2", "rc1", "rc2+x", ".post0", ".post1.dev0", ".post1", ".post2+x", "+1", "+cpu"]
SPELLINGS = [
    "v1.0", "V1.0", " 1.0\t", "01.00", "1.0A", "1.0-alpha.1", "1.0_beta_2", "1.0c1", "1.0pre", "1.0.preview3", "1.0-1", "1.0r",
    "1.0.rev4", "1.0-dev", "1.0a.dev", "1.0a-1", "1.0a1-1", "1.0rc.", "1.0post-", "0!1", "1.0+ABC-1_x", "1.0+01", "1.0+1.a", "1.0+a.1",
    "1.0+10", "1.0+9", "1.1", "1.9.9", "2", "2.0.dev0", "2013b", "1.9007199254740992", "1.9007199254740993", "1.0.dev99999999999999999998",
    "1.0.dev99999999999999999999", "", "1.", ".1", "1..0", "1.0+", "1.0+a..b", "1.0x", "1.0a1b2", "1.0.dev1.post1", "1.0_1", "1 .0", "1!",
    "vv1", "1.*", "latest", "\u0661.0", "1.0+\u212a", "1.0.po\u017ft1",
]
VERSIONS = ["".join(parts) for parts in product(RELEASES, SUFFIXES)] + SPELLINGS

BOUNDS = [
    "0", "1", "1.0", "1.0.0.0", "1.0.1", "1!1.0", "v1.0", "1.0.dev0", "1.0.dev2", "1.0a1", "1.0a1.dev1", "1.0a1.post1", "1.0RC1", "1.0.post0",
    "1.0-1", "1.0.post1.dev0", "1.0+cpu", "1.0+01", "1.*", "1.0.*", "1.0.0.0.*", "1!1.*", "1.0a1.*", "1.0.post1.*", "1.0+a.*", "*", "",
    "1.9007199254740992", "latest",
]
SPECIFIERS = ["".join(parts) for parts in product(["==", "!=", "<", "<=", ">", ">=", "~=", "==="], BOUNDS)] + [
    "", " ", ",", ">=1,", ",>=1", ">=1,,<2", ">= 1.0 , < 1.10", ">=1,!=1.0.*", "~=1.0,!=1.0.1", ">1,<1", ">=1 <2", "=1", "1.0", "=>1", "^1",
    "<>1", "> =1", "==1 .*", "==1.*.*", "==1.*.0", "(>=1)", "===a b", "====1",
]

ENVIRONMENTS = [
    {"python_version": short, "python_full_version": full, "sys_platform": platform, "os_name": os, "extra": extra,
     "platform_release": release, "platform_machine": "x86_64", "platform_python_implementation": "CPython"}
    for (short, full), (platform, os, release), extra in product(
        [("2.7", "2.7.18"), ("3.9", "3.9.0"), ("3.10", "3.10.4"), ("3.14", "3.14.0rc1")],
        [("linux", "posix", "6.1.0-generic"), ("win32", "nt", "10")],
        ["", "Dev_Tools"],
    )
]
OPERANDS = [
    ("python_version", "3.10"), ("python_version", "3"), ("python_version", "3.*"), ("python_version", "2.7 3.9"), ("python_full_version", "3.14"),
    ("python_full_version", "3.9.0"), ("platform_release", "10"), ("sys_platform", "linux"), ("sys_platform", "win"), ("extra", "dev.tools"),
]
OPERATORS = ["==", "!=", "<", "<=", ">", ">=", "~=", "===", "in", "not in"]
MARKERS = [
    text
    for (variable, value), operator in product(OPERANDS, OPERATORS)
    for text in (f"{variable} {operator} '{value}'", f'"{value}" {operator} {variable}')
] + [
    "os_name=='nt' or os_name=='posix' and python_version<'3'", "(os_name=='nt' or os_name=='posix') and python_version<'3'",
    "((os_name == 'nt'))", "os_name=='nt'and(extra=='dev-tools')", "\tos.name == 'nt' ", "sys.platform == 'linux'", "'a'in os_name",
    "python_implementation == 'CPython'", "platform.machine == \"it's\"", "os_name not  in 'nt'", "os_name == ''", "os_name == '\"'",
    "", "()", "os_name", "os_name == nt", "os_name = 'nt'", "os_name == 'nt", "os_name == 'nt' and", "(os_name == 'nt'", "os_name == 'nt')",
    "os_name notin 'nt'", "not os_name == 'nt'", "OS_NAME == 'nt'", "os_name == 'nt' AND extra == 'a'", "python.version == '3'",
    "python_version > 3", "'2' < python_version < '4'", "os_name == 'nt' andos_name == 'nt'", "os_name == 'nt';", "os_name\n== 'nt'",
]

HEADS = ["a", "A.b_-C", "1a", "a[x]", "a [ X_y , b ] ", "a[]", "a[x,]", "a[x y]", "a[", "-a", "a-", "a b", "\u00e9"]
WANTED = [
    "", "==1.0", " >= 1 , < 2", "(>=1,<2)", " ( ==1.* ) ", "()", ">=1,", ">=1,,<2", ",>=1", "===foo", ">=1.*", "~=1", ">=1+x", "(>=1", "=1", " 1.0",
    "@https://h/a.zip", " @ git+ssh://git@h/r.git@v1#egg=a", " @ file:///a;b", " @ ",
]
TAILS = ["", ";os_name=='nt'", " ; extra == 'A_b' or (python_version<'3' and os_name=='nt')", ";", " # note"]
REQUIREMENTS = [head + tail for head, tail in product(HEADS, ["", "==1; os_name=='nt'"])] + ["a[x]" + "".join(parts) for parts in product(WANTED, TAILS)]


def parsed(kind, text):
    try:
        return kind(text)
    except ValueError:
        return None


def evaluated(marker, environment):
    try:
        return str(int(marker.evaluate(environment)))
    except UndefinedComparison:
        return "?"


def cases():
    yield "about", packaging.__version__, {"environments": ENVIRONMENTS}
    ascending = sorted({version for text in VERSIONS if (version := parsed(Version, text))})
    for text in VERSIONS:
        version = parsed(Version, text)
        yield "version", text, version and {"normal": str(version), "rank": ascending.index(version), "prerelease": version.is_prerelease}
    for text in SPECIFIERS:
        specifier = parsed(SpecifierSet, text)
        yield "specifier", text, None if specifier is None else "".join(str(int(specifier.contains(v, prereleases=True))) for v in VERSIONS)
    for text in MARKERS:
        marker = parsed(Marker, text)
        yield "marker", text, marker and "".join(evaluated(marker, environment) for environment in ENVIRONMENTS)
    for text in REQUIREMENTS:
        requirement = parsed(Requirement, text)
        yield "requirement", text, requirement and {
            "name": canonicalize_name(requirement.name),
            "extras": sorted(map(canonicalize_name, requirement.extras)),
            "clauses": sorted(map(str, requirement.specifier)),
            "url": requirement.url,
            "marker": requirement.marker and str(requirement.marker),
        }


for case in cases():
    print(json.dumps(case))
