export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

export function median(values: number[]): number {
  return (
    (percentile(values, 0.5) -
      percentile(
        values.map((value) => -value),
        0.5,
      )) /
    2
  );
}

export interface Target {
  atMost?: number;
  atLeast?: number;
}

interface Figure extends Target {
  unit: string;
  samples: number[];
}

function rounded(value: number): string {
  return value >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

/** Collects figures by name, and prints their medians beside their targets. */
export class Report {
  readonly #figures = new Map<string, Figure>();

  /** Adds a sample. Record one name several times to get a median. */
  record(name: string, value: number, unit: string, target: Target = {}): void {
    const samples = [...(this.#figures.get(name)?.samples ?? []), value];
    this.#figures.set(name, { unit, samples, ...target });
    console.error(`  ${name}: ${rounded(value)} ${unit}`);
  }

  median(name: string): number {
    const figure = this.#figures.get(name);
    if (!figure) throw new Error(`Nothing was recorded as "${name}"`);
    return median(figure.samples);
  }

  /** Records one median divided by another. */
  ratio(name: string, numerator: string, denominator: string, target?: Target): void {
    this.record(name, this.median(numerator) / this.median(denominator), "x", target);
  }

  toMarkdown(): string {
    const rows = [...this.#figures].map(([name, { unit, samples, atMost, atLeast }]) => {
      const value = median(samples);
      const range = samples.length > 1 ? `${rounded(Math.min(...samples))} to ${rounded(Math.max(...samples))}` : "";
      const isMet = value <= (atMost ?? value) && value >= (atLeast ?? value);
      const bound = atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined ? `at least ${atLeast}` : "";
      return `| ${name} | ${rounded(value)} ${unit} | ${range} | ${bound && `${bound}: ${isMet ? "met" : "MISSED"}`} |`;
    });
    return ["| Figure | Median | Range | Target |", "|---|---|---|---|", ...rows].join("\n");
  }
}
