// Infers the value of a parameter that has no annotation.
//
//     def open_session(self, app, request): ...   # what the base class declares
//     def pytest_configure(config): ...           # what the hook's specification declares
//     def test_login(client): ...                 # what the fixture `client` gives
//     def _send(session): ...                     # what the calls in this module pass
import { resolve } from "../compare/definitions.js";
import type { Frame } from "../python/semantic/frame.js";
import type { Model } from "../python/semantic/model.js";
import { bindArguments, declaredParameters } from "../python/semantic/parameters.js";
import type { Binding } from "../python/semantic/scope.js";
import { type FunctionValue, instanceOf, hasSource, ownerOf, type Values } from "../python/semantic/values.js";
import { lineage, parentName } from "../python/syntax/imports.js";
import type { FunctionDefinition } from "../python/syntax/tree.js";
import { decoratorNames } from "../python/syntax/walk.js";
import { PYTEST } from "./frameworks.js";

type Parameter = Extract<Binding, { kind: "parameter" }>;
type NamedFunction = FunctionValue & { readonly node: FunctionDefinition };

/** The decorators that fill the first parameter, and the class of what they pass. */
const PASSED_BY_DECORATOR = new Map([["pass_context", "click.Context"]]);

export function inferParameter(parameter: Parameter, frame: Frame, model: Model): Values {
  const { definition, module } = frame;
  const isInClient = module.origin === model.environment.installation.providers[0]?.origin;
  if (!isInClient || definition?.kind !== "function" || definition.node.kind !== "def") return [];
  for (const infer of [fromBase, fromHook, fromDecorator, fromFixture, fromCalls]) {
    const values = infer(parameter, { ...definition, node: definition.node }, model).filter(hasSource);
    if (values.length > 0) return values;
  }
  return [];
}

function fromBase({ name, index }: Parameter, method: NamedFunction, model: Model): Values {
  const owner = ownerOf(method);
  const inherited = owner ? model.classes.member(owner, method.node.name, owner).values() : [];
  // A constructor's parameters need not line up with those of its base, so they are matched only by name.
  return declaredBy(inherited, name, method.node.name === "__init__" ? null : index, model);
}

function fromHook({ name }: Parameter, { node }: NamedFunction, model: Model): Values {
  const isHook = node.name.startsWith(PYTEST.hookPrefix);
  return isHook ? declaredBy(resolve(`${PYTEST.hooks}.${node.name}`, model), name, null, model) : [];
}

/** The values that `functions` declare for the parameter called `name`, or else for the one at `index`. */
function declaredBy(functions: Values, name: string, index: number | null, model: Model): Values {
  return functions.flatMap((other) => {
    if (other.kind !== "function") return [];
    const body = model.bodyOf(other);
    const { parameters, bindings } = body.scope;
    const same = parameters.find((one) => one.name === name) ?? (index === null ? undefined : parameters[index]);
    const [binding] = (same && !same.kind.startsWith("*") && bindings.get(same.name)) || [];
    return binding?.kind === "parameter" ? model.names.valuesFrom({ binding, frame: body }, binding.name) : [];
  });
}

function fromDecorator({ index }: Parameter, { node }: NamedFunction, model: Model): Values {
  const types =
    index === 0 ? decoratorNames(node.decorators).flatMap((name) => PASSED_BY_DECORATOR.get(name) ?? []) : [];
  return types
    .flatMap((type) => resolve(type, model))
    .flatMap((of) => (of.kind === "class" ? instanceOf(of, false) : []));
}

function fromFixture({ name }: Parameter, test: NamedFunction, model: Model): Values {
  if (!test.node.name.startsWith("test") && !isFixture(test.node)) return [];
  const { frame } = test.place;
  const folders = lineage(frame.module.isPackage ? frame.module.name : parentName(frame.module.name)).reverse();
  const conftests = folders.flatMap((folder) => model.environment.module(`${folder}.conftest`) ?? []);
  for (const scope of [frame, ...[frame.module, ...conftests].map(model.topLevel)]) {
    const [fixture] = model.names.valuesOf(model.names.final(name, scope), name);
    if (
      fixture?.kind !== "function" ||
      fixture.node === test.node ||
      fixture.node.kind !== "def" ||
      !isFixture(fixture.node)
    )
      continue;
    const body = model.bodyOf(fixture);
    const { yields, returns } = body.scope;
    return (yields.length > 0 ? yields : returns).flatMap(({ value, at }) =>
      value ? model.evaluate(value, { frame: body, at }) : [],
    );
  }
  return [];
}

function isFixture({ decorators }: FunctionDefinition): boolean {
  return decoratorNames(decorators).some((name) => name.endsWith("fixture"));
}

function fromCalls({ name }: Parameter, callee: NamedFunction, model: Model): Values {
  const owner = ownerOf(callee);
  const word = owner && callee.node.name === "__init__" ? owner.node.name : callee.node.name;
  return model.search.calls(model.topLevel(callee.place.frame.module), word).flatMap(({ expression, ...place }) => {
    return model.evaluate(expression.callee, place).flatMap((value) => {
      const target = model.signatures.of(value)?.target;
      const parameters = target?.kind === "function" && target.node === callee.node ? declaredParameters(target) : null;
      return (
        (parameters &&
          bindArguments(parameters, model.calls.argumentsOf(expression, place)).named.get(name)?.values()) ??
        []
      );
    });
  });
}
