import { installDependencies } from "./install.js";

installDependencies();
