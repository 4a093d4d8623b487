import { isObject } from '../../readers/json.ts';
import { loopSchema } from '../schema.ts';
import { type Path, valueAtPath } from '../source/locate.ts';
import { kindsIn } from './conditions.ts';
import { jsonSchemaOf } from './fields.ts';

/** The part of JSON Schema that the loop file's uses. */
export interface JsonSchemaNode {
  description?: string;
  type?: string | string[];
  format?: string;
  enum?: unknown[];
  examples?: unknown[];
  properties?: Record<string, JsonSchemaNode>;
  required?: string[];
  items?: JsonSchemaNode;
  anyOf?: JsonSchemaNode[];
}

let cached: JsonSchemaNode | undefined;

export function loopJsonSchema(): JsonSchemaNode {
  cached ??= jsonSchemaOf(loopSchema) as JsonSchemaNode;
  return cached;
}

/** The forms that the value at `path` may take. `root` is the file's value, which says what kind a condition is. */
export function formsAt(path: Path, root: unknown): JsonSchemaNode[] {
  let forms = [loopJsonSchema()];
  for (const [depth, step] of path.entries()) {
    const parents = typeof step === 'number' ? forms : narrow(forms, valueAtPath(root, path.slice(0, depth)));
    const children = parents.map((form) => (typeof step === 'number' ? form.items : keysOf(form).get(String(step))));
    forms = children.filter((child) => child !== undefined).flatMap(spread);
  }
  return typeof path.at(-1) === 'number' ? narrow(forms, valueAtPath(root, path)) : forms;
}

export function keysOf(form: JsonSchemaNode): Map<string, JsonSchemaNode> {
  return new Map(Object.entries(form.properties ?? {}));
}

/** The form of each kind of condition, by the key that names it. */
export function conditionForms(): Map<string, JsonSchemaNode> {
  const forms = formsAt(['done', 0], undefined).filter((form) => form.properties);
  return new Map(forms.map((form) => [form.required?.[0] ?? '', form]));
}

function spread(form: JsonSchemaNode): JsonSchemaNode[] {
  return form.anyOf?.map((option) => ({ description: form.description, ...option })) ?? [form];
}

/** Of several mappings, the one for the kind that the value names. A list's item may be written without the list. */
function narrow(forms: JsonSchemaNode[], value: unknown): JsonSchemaNode[] {
  const hasOwnMapping = forms.some((form) => form.properties);
  const options = forms.flatMap((form) => (form.items && !hasOwnMapping ? spread(form.items) : [form]));
  const [kind] = isObject(value) ? kindsIn(value) : [];
  const ofKind = options.filter((form) => kind && form.required?.includes(kind));
  return ofKind.length > 0 ? ofKind : options;
}
