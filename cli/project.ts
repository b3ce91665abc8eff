import type { ProjectFiles } from "../bin/project-files.js";
import type { Reconciler } from "../shared/reconcile/declaration.ts";
import type { LongLivedService } from "../shared/system/service.ts";
import type { System } from "../shared/system/system.ts";
import type { LocalSetup } from "./host/local-setup.ts";

export interface ProjectSource extends ProjectFiles {
  importModule(file: string): Promise<{ default?: unknown }>;
}

/** What a folder of operators declares. */
export interface Project {
  reconcilers: Reconciler[];
  services: LongLivedService[];
}

/** Each file's default export, by file. */
export async function loadDefaults<T extends { system: System }>(
  source: ProjectSource,
  files: string[],
): Promise<Map<string, T>> {
  const loaded = new Map<string, T>();
  for (const file of files) {
    const value = (await source.importModule(file)).default as T | undefined;
    if (!value?.system) throw new Error(`${file} has no declaration as its default export`);
    loaded.set(file, value);
  }
  return loaded;
}

export function systemsOf({ reconcilers }: Pick<Project, "reconcilers">): System[] {
  return [...new Set(reconcilers.map(({ system }) => system))].sort((a, b) => a.name.localeCompare(b.name, "en"));
}

export function partOf({ reconcilers, services }: Project, systems: System[]): Project {
  const isIncluded = ({ system }: { system: System }): boolean => systems.includes(system);
  return { reconcilers: reconcilers.filter(isIncluded), services: services.filter(isIncluded) };
}

/** With no names, every system. */
export async function loadProject(source: ProjectSource, systemNames: string[] = []): Promise<Project> {
  const project = {
    reconcilers: [...(await loadDefaults<Reconciler>(source, source.functions)).values()],
    services: [...(await loadDefaults<LongLivedService>(source, source.services)).values()],
  };
  const names = project.reconcilers.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`Two reconcilers are called ${repeated}`);
  if (systemNames.length === 0) return project;

  const systems = systemsOf(project);
  const chosen = systemNames.map((name) => {
    const system = systems.find((candidate) => candidate.name === name);
    if (!system)
      throw new Error(`There is no system "${name}". Choose from: ${systems.map((each) => each.name).join(", ")}`);
    return system;
  });
  return partOf(project, chosen);
}

export async function loadLocalSetups(source: ProjectSource, systems: System[]): Promise<LocalSetup[]> {
  const setups = await loadDefaults<LocalSetup>(source, source.localSetups);
  return [...setups.values()].filter(({ system }) => systems.includes(system));
}
