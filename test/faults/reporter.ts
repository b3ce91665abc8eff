/** Adds up the faults that the passing tests injected. */
export default class FaultCount {
  onTestRunEnd(modules) {
    const metas = modules.flatMap((module) => [...module.children.allTests("passed")].map((test) => test.meta()));
    const faults = metas.reduce((sum, meta) => sum + (meta.faults ?? 0), 0);
    console.log(
      `${faults} faults injected, over ${new Set(metas.flatMap((meta) => meta.functions ?? [])).size} reconcilers`,
    );
  }
}
