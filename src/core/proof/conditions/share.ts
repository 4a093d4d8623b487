/** Rounded down, so that 89.999% is never shown as the 90% that it falls short of. */
export function formatShare(percent: number): string {
  return `${Math.floor(percent * 100 + 1e-9) / 100}%`;
}
