import type { ApiRequest } from "../../shared/client/transport.ts";
import { fieldOf, isJsonObject } from "../../shared/schema/json.ts";
import type { KubeObject } from "../../shared/schema/object.ts";

/** What a Kubernetes API path names. */
export interface Place {
  /** `/api/v1` or `/apis/<group>/<version>` */
  root: string;
  /** The same for every version of a kind. */
  resource: string;
  plural: string;
  namespace?: string;
  name?: string;
  isStatus: boolean;
}

const PATH =
  /^(?<root>\/api\/v1|\/apis\/(?<group>[^/]+)\/[^/]+)(?:\/namespaces\/(?<namespace>[^/]+)(?!\/(?:status|finalize)$))?\/(?<plural>[^/?]+)(?:\/(?<name>[^/?]+)(?<status>\/status)?)?$/;

/** `undefined` for anything but a collection, an object or its status: a proxy or an exec would ignore `dryRun`. */
export function placeOf(path: string): Place | undefined {
  const { root, group = "", namespace, plural, name, status } = PATH.exec(path)?.groups ?? {};
  if (!root || !plural) return undefined;
  return {
    root,
    resource: `${plural}.${group}`,
    plural,
    namespace,
    name: name && decodeURIComponent(name),
    isStatus: !!status,
  };
}

export function pathOf({ root, namespace, plural, name }: Place): string {
  return [root, namespace && `namespaces/${namespace}`, plural, name && encodeURIComponent(name)]
    .filter(Boolean)
    .join("/");
}

type Test = (object: KubeObject) => boolean;

/** Understands the equality and existence terms that the typed client builds. */
function testsOf(selector: unknown, read: (object: KubeObject, key: string) => unknown): Test[] {
  return (String(selector ?? "").match(/(?:\\.|[^,\\])+/g) ?? []).map((term): Test => {
    const [, not, key, operator, escaped = ""] = /^(!?)([\w./-]+)(?:(!=|==?)(.*))?$/.exec(term) ?? [];
    if (!key) throw new Error(`lull plan cannot apply the selector "${term}" to planned objects`);
    const value = escaped.replace(/\\(.)/g, "$1");
    return (object) => {
      const actual = read(object, key);
      if (!operator) return (actual === undefined) === (not === "!");
      return (actual !== undefined && String(actual) === value) === (operator !== "!=");
    };
  });
}

function fieldAt(object: KubeObject, path: string): unknown {
  return path
    .split(".")
    .reduce<unknown>((value, name) => (isJsonObject(value) ? fieldOf(value, name) : undefined), object);
}

/** Whether a list's selectors match an object. */
export function selectorOf({ query = {} }: ApiRequest): Test {
  const tests = [
    ...testsOf(query.labelSelector, ({ metadata }, key) => fieldOf(metadata.labels ?? {}, key)),
    ...testsOf(query.fieldSelector, (object, path) => fieldAt(object, path) ?? ""),
  ];
  return (object) => tests.every((test) => test(object));
}
