import type { SharedFile } from './shared-file.ts';

const SOURCE_LIST = /^(\w*(SRCS?|SOURCES?|OBJS?|OBJECTS|HEADERS|HDRS|LIBS|LDFLAGS))\s*[:+?]?=(.*\\\r?\n)*.*\r?\n/gm;

/**
 * Nearly any line of a makefile can change what its check runs, so all of it is an original, except the lists of
 * what to compile and link. A fix that adds a source file has to extend those.
 */
export const makefile: SharedFile = {
  pattern: /(^|\/)((GNUm|[Mm])akefile|[^/]+\.mk)$/,
  graft(current, original, roles) {
    if (!roles.includes('script')) return current;
    const lists = [...current.matchAll(SOURCE_LIST)].filter(([, name]) => !/TEST|CHECK/.test(name ?? ''));
    const placed = new Set<string>();
    return original.replace(SOURCE_LIST, (line, name: string) => {
      const makers = lists.filter((list) => list[1] === name).map(([text]) => text);
      if (makers.length === 0) return line;
      if (placed.has(name)) return '';
      placed.add(name);
      return makers.join('');
    });
  },
};
