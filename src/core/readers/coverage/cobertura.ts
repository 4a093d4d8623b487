import { type Element, parseXml } from '../xml.ts';
import { isLineLike, type Metric, measure, type Reading } from './measure.ts';

export function readCobertura(text: string, metric: Metric): Reading {
  const root = parseXml(text);
  if ('problem' in root) return root;
  if (root.name !== 'coverage' || root.attributes['line-rate'] === undefined) {
    return { problem: 'it is malformed: Cobertura XML starts with <coverage line-rate="…">' };
  }
  if (metric === 'functions') {
    const methods = below(root, 'method');
    return measure(methods.filter((method) => below(method, 'line').some(isHit)).length, methods.length, metric);
  }
  const [plural, singular] = isLineLike(metric) ? ['lines', 'line'] : ['branches', 'branch'];
  const { [`${plural}-covered`]: covered, [`${plural}-valid`]: valid, [`${singular}-rate`]: rate } = root.attributes;
  if (covered !== undefined && valid !== undefined) return measure(Number(covered), Number(valid), metric);
  // Older writers give the rate alone.
  if (below(root, 'line').length === 0) return measure(0, 0, metric);
  const share = Number(rate || Number.NaN);
  if (!(share >= 0 && share <= 1)) return { problem: `it is malformed: its ${singular}-rate is "${rate ?? ''}"` };
  return { percent: Number((share * 100).toFixed(8)) };
}

function below(element: Element, name: string): Element[] {
  return element.children.flatMap((child) => (child.name === name ? child : below(child, name)));
}

function isHit({ attributes }: Element): boolean {
  return Number(attributes.hits) > 0;
}
