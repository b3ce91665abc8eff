const KNOWN_FORMAT = "meta.k8s.io/v1";
const LATEST = -1;

/**
 * A token for the same place in a list, but in the present instead of the first page's snapshot. It is the form that
 * the API server hands out with a 410. `undefined` if the token has some other format.
 */
export function inThePresent(token: string): string | undefined {
  try {
    const { v, start } = JSON.parse(Buffer.from(token, "base64url").toString());
    return v === KNOWN_FORMAT ? Buffer.from(JSON.stringify({ v, rv: LATEST, start })).toString("base64url") : undefined;
  } catch {
    return undefined;
  }
}
