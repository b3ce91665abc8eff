import { statSync } from "node:fs";

/** @typedef {Record<string, number>} Stamps When each of some files last changed; 0 for one that is absent. */

/**
 * @param {string} file
 * @returns {number}
 */
function changedAt(file) {
  return statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

/**
 * @param {string[]} files
 * @param {number} readAt When they were read. One that was saved since is stamped so as to count as changed.
 * @returns {Stamps}
 */
export function stampsOf(files, readAt) {
  // A time in the future is another machine's clock, and would otherwise count as changed for good.
  const stamp = (/** @type {number} */ time) => (time > readAt && time <= Date.now() ? readAt : time);
  return Object.fromEntries(files.map((file) => [file, stamp(changedAt(file))]));
}

/**
 * @param {Stamps} stamps
 * @returns {boolean}
 */
export function anyChanged(stamps) {
  return Object.entries(stamps).some(([file, time]) => changedAt(file) !== time);
}
