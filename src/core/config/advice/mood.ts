const PRAISE =
  'good|great|nice|fine|ok|okay|better|best|perfect|clean|cleaner|tidy|neat|elegant|beautiful|pretty|polished|solid|robust|' +
  'readable|maintainable|idiomatic|simple|simpler|modern|professional|intuitive|acceptable|reasonable|optimal|optimi[sz]ed|' +
  'efficient|performant|fast|faster|secure|stable|improved|excellent|awesome|amazing|flawless|cleaned up|user.friendly';
const DEGREE = '(?:(?:very|really|much|more|all|fully|totally|completely|sufficiently|reasonably|nice and) )*';
const WHOLE =
  'it|this|everything|all|things|(?:the|my|our) (?:code|codebase|work|job|task|project|app|feature|thing)|code';
const FINDINGS = 'findings|issues|problems|bugs|concerns|complaints|suggestions|improvements|nits|smells|feedback|work';

const UNPROVABLE = [
  `\\b(?:looks?|feels?|seems?|reads?) ${DEGREE}(?:${PRAISE}|right|correct|well|done)\\b`,
  `\\b(?:is|are|gets?|becomes?|make it) ${DEGREE}(?:${PRAISE})(?: enough| now)?(?:$| and\\b| or\\b|[,.!])`,
  `^(?:${WHOLE})(?:'s| is| are)? ${DEGREE}(?:${PRAISE}|works?|working|done|finished|complete|ready|correct|right|fixed)(?: well| now| properly| correctly| as expected)?$`,
  `^(?:please |just )*make (?:${WHOLE}) ${DEGREE}(?:${PRAISE}|work)$`,
  `^${DEGREE}(?:${PRAISE}|done|finished|lgtm)(?: code)?$`,
  `\\b(?:no|zero|any) (?:(?:more|further|new|other|remaining|obvious|major|code|review) )*(?:${FINDINGS})(?:$| (?:are|is|remains?|left|found|to|in|from)\\b)`,
  `\\ball (?:the )?(?:${FINDINGS}) (?:are|is|have been) (?:fixed|gone|resolved|addressed)$`,
  `^(?:fix|find|address) (?:all|every|any) (?:the )?(?:${FINDINGS}|bug)$|\\bquality is (?:high|good)\\b`,
  `\\bnothing (?:(?:is|more|else|left|further) )*(?:to (?:do|fix|improve|change|report|find)|wrong|left$)|\\bfinds? nothing\\b`,
  "\\b(?:you|i|we|reviewers?|users?|agent|model)(?: are| am| is|'re|'m)? (?:happy|satisfied|confident|pleased|thinks?|likes? it)\\b",
  '\\b(?:production.(?:ready|quality|grade)|(?:high|good|better).quality|best practices|bug.free|(?:good|fast) enough|ready to ship)\\b',
  '\\bwell.(?:written|tested|structured|designed|documented|organi[sz]ed)\\b|\\bas \\w+ as possible\\b',
  '^(?:improve|polish|clean up|tidy|optimi[sz]e)\\b\\D*$',
].map((source) => new RegExp(source));

/** These have a tool's verdict behind them, whatever the adjective. */
const MEASURED = /\b(?:git status|working (?:tree|directory)|work tree)\b/;

/** Whether a statement is a matter of taste or has no end, so that no reading of the files could settle it. */
export function isUnprovable(statement: string): boolean {
  const words = statement.slice(0, 1000).toLowerCase().replaceAll('’', "'").replace(/\s+/g, ' ');
  const bare = words.replace(/"[^"]*"|`[^`]*`/g, 'x').replace(/^ |[ .!]+$/g, '');
  return !MEASURED.test(bare) && UNPROVABLE.some((mood) => mood.test(bare));
}
