import { NetworkAttachmentDefinition, Topology } from "../../../shared/systems/manila/neighbours.ts";
import { manilaSystem } from "../../../shared/systems/manila/system.ts";
import { defineLocalSetup } from "../../host/local-setup.ts";
import { standInCrd } from "../../stand-ins/crd.ts";
import { OPERATOR_KINDS, startManilaStandIns } from "./stand-ins.ts";

export default defineLocalSetup({
  system: manilaSystem,
  objects: [...OPERATOR_KINDS, Topology, NetworkAttachmentDefinition].map(standInCrd),
  start: async ({ connection, standIns, log }) => (standIns ? startManilaStandIns(connection, { log }) : {}),
});
