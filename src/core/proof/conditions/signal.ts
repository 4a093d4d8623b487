import type { ConditionOf } from '../../config/schema.ts';
import type { Context, Evaluation } from './kind.ts';

export function evaluateSignal({ phrase }: ConditionOf<'signal'>, { message }: Context): Evaluation {
  return message.includes(phrase)
    ? { status: 'holds', summary: "is in the maker's last message" }
    : { status: 'fails', summary: `the maker's last message does not have "${phrase}"` };
}
