/** The command line that starts this program again: for the reaper, and for the Stop hook. */
export const self: string[] = process.argv.slice(0, 2);
