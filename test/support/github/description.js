import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { installTools } from '../tools.js';

const GENERATED = 'node_modules/@octokit/openapi/generated';
const WANTED = 'api.github.com.json';
const EXAMPLES = { uri: 'http://github.localhost/', 'date-time': '2027-01-01T00:00:00Z', email: 'a@example.com' };

/** Installs GitHub's published descriptions of its REST and GraphQL APIs, without those of its other products. */
export function setUpGitHub() {
  return installTools('github', {
    npmFlags: ['--ignore-scripts'],
    afterInstall(folder) {
      for (const file of readdirSync(join(folder, GENERATED)))
        if (file !== WANTED) rmSync(join(folder, GENERATED, file));
    },
  });
}

let loaded;

export function describedApi() {
  loaded ??= load(setUpGitHub());
  return loaded;
}

async function load(folder) {
  // OpenAPI lets `nullable` stand without a type, and JSON Schema does not.
  const api = JSON.parse(readFileSync(join(folder, GENERATED, WANTED), 'utf8'), (_, value) => {
    if (value?.nullable !== true) return value;
    const { nullable, ...schema } = value;
    return { anyOf: [{ type: 'null' }, schema] };
  });
  const graphql = await import(pathToFileURL(join(folder, 'node_modules/@octokit/graphql-schema/index.js')));
  const ajv = addFormats(new Ajv({ strict: false, logger: false, validateSchema: false, code: { optimize: false } }));
  ajv.addSchema({ components: { schemas: api.components.schemas } }, 'api');
  const resolve = (node) =>
    node?.$ref
      ? resolve(
          node.$ref
            .split('/')
            .slice(1)
            .reduce((at, key) => at[key], api),
        )
      : node;
  const schemaOf = (message) => resolve(message)?.content?.['application/json']?.schema;
  const validators = new Map();

  function check(schema, data, what) {
    if (!validators.has(schema))
      validators.set(
        schema,
        ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/components', '"api#/components'))),
      );
    const validate = validators.get(schema);
    if (!validate(data)) throw new Error(`${what} is not as GitHub describes it: ${ajv.errorsText(validate.errors)}`);
  }

  /** `given`, with the least that the schema requires beside it. */
  function complete(node, given) {
    const schema = resolve(node) ?? {};
    const choices = schema.anyOf ?? schema.oneOf;
    if (given === null) return null;
    if (choices && !schema.properties)
      return complete(given === undefined ? choices[0] : choices.find(({ type }) => type !== 'null'), given);
    if (schema.allOf) return Object.assign({}, ...schema.allOf.map((part) => complete(part, given)));
    if (schema.type === 'array') return (given ?? []).map((each) => complete(schema.items, each));
    if (schema.type === 'object' || schema.properties) {
      const keys = new Set([...(schema.required ?? []), ...Object.keys(given ?? {})]);
      return Object.fromEntries([...keys].map((key) => [key, complete(schema.properties?.[key], given?.[key])]));
    }
    const blanks = { null: null, string: EXAMPLES[schema.format] ?? 'x', integer: 1, number: 1, boolean: false };
    return given ?? schema.enum?.[0] ?? blanks[schema.type];
  }

  /** Throws unless the request is one that GitHub describes. Gives a function that makes a valid reply to it. */
  function accept(method, template, query, body) {
    const operation = api.paths[template][method.toLowerCase()];
    const parameters = operation.parameters.map((each) => resolve(each).name);
    const unknown = [...query.keys()].find((name) => !parameters.includes(name));
    if (unknown) throw new Error(`${template} has no parameter ${unknown}`);
    if (body) check(schemaOf(operation.requestBody), body, `The request for ${template}`);
    return (status, data) => {
      const schema = schemaOf(operation.responses[status]) ?? api.components.schemas['basic-error'];
      if (status < 400 && !operation.responses[status]) throw new Error(`${template} never answers ${status}`);
      const reply = complete(schema, data);
      check(schema, reply, `The reply ${status} to ${template}`);
      return reply;
    };
  }

  function checkQuery(query) {
    const [error] = graphql.validate(query);
    if (error) throw error;
  }

  return { accept, checkQuery };
}
