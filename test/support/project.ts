import { packageRoot } from "../../bin/install.js";
import { findProjectFiles } from "../../bin/project-files.js";

/** Lull's own functions and services, as the command finds them. */
export const lullSource = { ...findProjectFiles(packageRoot, packageRoot), importModule: (file) => import(file) };
