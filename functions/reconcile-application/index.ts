import { Application } from "../../shared/systems/apk/kinds.ts";
import { definePublisher } from "../../shared/systems/apk/ledger.ts";
import { judgeApplication } from "../../shared/systems/apk/verdict.ts";

export default definePublisher({
  name: "application",
  for: Application,
  judge: async (application) => judgeApplication(application),
});
