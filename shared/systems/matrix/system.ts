import { defineSystem } from "../../index.ts";
import { Dns, EtcdCluster, Master, Matrix, NetworkPlugin } from "./kinds.ts";

export const matrix = defineSystem({ name: "matrix", kinds: [Matrix, Master, EtcdCluster, Dns, NetworkPlugin] });
