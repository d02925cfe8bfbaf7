// The agent set-up of an invented lending library.
// It was written for this project, so its recorded requests need no corpus.
// Any change to this text needs a new recording: see test/wire/README.md.
import { skill } from './sandbox.mjs';

const text = (description, more) => ({ type: 'string', description, ...more });
const whole = (description, more) => ({ type: 'integer', description, ...more });
const flag = (description) => ({ type: 'boolean', description, default: false });
const list = (description, items) => ({ type: 'array', description, items });
const object = (properties, required = []) => ({ type: 'object', properties, required });
const tool = (name, description, inputSchema, more) => ({ name, description, inputSchema, ...more });

const READ_ONLY = { annotations: { readOnlyHint: true } };
const ISBN = text('The ISBN-13, without hyphens.', { pattern: '^97[89]\\d{10}$' });
const CARD = text('The number on the member’s card, such as M-004217.');
const BARCODE = text('The barcode inside the back cover of one copy.');
const BRANCH = text('A branch of the library.', { enum: ['harbour', 'market', 'hillside', 'van'] });
const DAY = text('A day, as YYYY-MM-DD.', { format: 'date' });

const CATALOGUE_TOOLS = [
  tool(
    'search_titles',
    'Searches the catalogue by title, author and subject.\n\nWords may come in any order. Put a phrase in "double quotes", and a minus before a word to leave it out. The best match comes first.',
    object(
      {
        query: text('What to look for.', { minLength: 2 }),
        formats: list('Keep only these formats.', { type: 'string', enum: ['print', 'large-print', 'audio', 'map'] }),
        published: object({ from: whole('The first year.'), to: whole('The last year.') }),
        limit: whole('How many titles to return.', { minimum: 1, maximum: 50, default: 10 }),
      },
      ['query'],
    ),
    READ_ONLY,
  ),
  tool('get_title', 'Returns the full record of a title, with every copy.', object({ isbn: ISBN }, ['isbn']), {
    ...READ_ONLY,
    outputSchema: object({ title: { type: 'string' }, copies: { type: 'array', items: { type: 'string' } } }),
  }),
  tool('add_title', 'Creates a record. It fails if the ISBN is already in the catalogue, so search first.', {
    $schema: 'http://json-schema.org/draft-07/schema#',
    ...object(
      {
        isbn: ISBN,
        title: text('As printed on the title page, in its own script: 海边的图书馆, not a transliteration.'),
        people: list(
          'Everyone named on the title page.',
          object({ name: text('Family name first.'), role: { enum: ['author', 'editor', 'translator'] } }, ['name']),
        ),
        shelf: { description: 'The shelf mark, or null for new stock.', anyOf: [{ type: 'string' }, { type: 'null' }] },
      },
      ['isbn', 'title'],
    ),
    additionalProperties: false,
  }),
  tool(
    'withdraw_copy',
    'Takes one copy out of stock for good. A copy that is on loan cannot be withdrawn.',
    object({ barcode: BARCODE, reason: text('Why it goes.', { enum: ['worn', 'lost', 'outdated'] }) }, ['barcode']),
    { annotations: { destructiveHint: true } },
  ),
  tool('list_subjects', 'Lists the subject headings that are in use.', { type: 'object', properties: {} }, READ_ONLY),
];

const LOAN_TOOLS = [
  tool(
    'lend',
    'Lends copies to a member and returns the day on which each is due. It refuses a member who owes more than €10.',
    object({ card: CARD, barcodes: list('The copies to lend.', BARCODE), branch: BRANCH }, ['card', 'barcodes']),
  ),
  tool(
    'take_back',
    'Ends a loan. If someone is waiting for the title, the answer says which branch the copy must go to.',
    object({ barcode: BARCODE, branch: BRANCH, isDamaged: flag('Sends the copy to the bindery.') }, ['barcode']),
  ),
  tool(
    'renew',
    'Extends a loan by three weeks, at most twice, unless another member has reserved the title.',
    object({ barcode: BARCODE }, ['barcode']),
  ),
  tool(
    'reserve',
    'Puts a member in the queue for a title and returns their place in it.',
    object({ card: CARD, isbn: ISBN, collectAt: BRANCH, notAfter: DAY }, ['card', 'isbn', 'collectAt']),
  ),
  tool(
    'list_overdue',
    'Lists the loans that are late, oldest first, 100 to a page.',
    object({ branch: BRANCH, on: DAY, cursor: text('From the page before.') }),
    READ_ONLY,
  ),
  tool(
    'waive_fine',
    'Cancels all or part of a fine. The note is shown to the member and kept for the yearly audit.',
    object(
      { card: CARD, euros: { type: 'number', exclusiveMinimum: 0 }, note: text('One sentence.', { maxLength: 200 }) },
      ['card', 'euros', 'note'],
    ),
  ),
];

const ROOM_TOOLS = [
  tool(
    'find_free_rooms',
    'Finds the rooms that are free for a whole period.',
    object({ branch: BRANCH, day: DAY, hours: list('The first and last hour.', whole('From 8 to 21.')) }, ['day']),
    READ_ONLY,
  ),
  tool(
    'book_room',
    'Books a room for a member or a group, and sends the door code on the morning of the booking.',
    object(
      {
        room: text('An id from `find_free_rooms`.'),
        card: CARD,
        equipment: {
          type: 'object',
          description: 'How many of each thing.',
          additionalProperties: { type: 'integer' },
        },
      },
      ['room', 'card'],
    ),
  ),
  tool('cancel_booking', 'Frees a booked room.', object({ booking: text('The id of the booking.') }, ['booking'])),
];

const CATALOGS = {
  catalogue: {
    instructions: 'A title is a published work, and a copy is one object on a shelf. Search before you add a title.',
    tools: CATALOGUE_TOOLS,
  },
  loans: {
    instructions:
      'Who borrowed what is private. Name a member by card number, and never list their past loans unasked.',
    tools: LOAN_TOOLS,
  },
  rooms: { tools: ROOM_TOOLS },
};

const SKILL_DESCRIPTIONS = {
  'catalogue-donations': 'Sorts a box of donated books into keep, sell and recycle, and writes records for those kept.',
  'overdue-letters':
    'Drafts the first, second and final reminder for late loans. Use when a branch asks for its letters.',
  'stock-take': 'Compares a scan of the shelves with the catalogue & lists what is missing, misplaced or <unknown>.',
  'van-route': '"Plans the van’s week: which villages, in which order, and which reserved books to load."',
  'reading-list':
    '>\n  Builds a reading list for a school class from its age and topic.\n  Prefers titles with five or more copies.',
  'merge-records':
    '|\n  Merges two records of one title.\n  - Keeps the older id.\n  - Moves copies and reservations across.',
  'chinese-collection': '为中文馆藏编目，核对书名、作者和拼音。收到中文新书或读者询问中文图书时使用。',
  'yearly-report': 'Collects loans, visits and spending for the council’s report, and explains each change above 10%.',
  'weed-shelves': 'Finds copies that nobody has borrowed for six years. Local history is never weeded.',
  'event-poster':
    'Writes the text of a poster for a talk or story hour, in at most 60 words, with day, room and price.',
};

const SUBAGENTS = {
  'record-checker':
    'Checks new catalogue records for wrong ISBNs, doubled authors and missing shelf marks. Use it after any import of more than ten titles. It reports faults and changes nothing.',
  'privacy-reviewer':
    'Reads a change for anything that would store, log or show who borrowed what. Use it before merging work on loans, letters or reports, and give it the whole diff.',
  'migration-planner':
    'Plans a change to the database in steps that can each be undone while the desks stay open. Use it when a column is renamed, split or dropped, and say how large the table is.',
  'plain-writer':
    'Rewrites a notice or a letter so that a reader of twelve can follow it. Use it on all text that members will see, and tell it whether the text goes on paper or on a screen.',
};

const INSTRUCTIONS = `# The library's desk system

Three branches and a van lend from one catalogue. The desks run this code all day, so \`main\` must always work.

## Commands

| Job | Command |
|---|---|
| Start a desk with sample data | \`make desk\` |
| Run the quick tests | \`make test\` |
| Rebuild the search index | \`make index BRANCH=harbour\` |

## Rules

- Money is whole cents. Round once, when a fine is shown.
- A due date is a day and has no time. It moves forward when the branch is closed on that day.
- The van has no network for hours. Whatever it records must be safe to send twice.
- Forget who borrowed a copy 30 days after its return, in backups too.
- Sort names by the reader's language: Ångström, Öztürk and 王 are all members.

## Changing the database

1. Add the new column and write to both.
2. Fill it in batches of 500 rows, after closing time.
3. Drop the old column one release later.

\`\`\`sql
UPDATE loans SET due_day = date(due_at) WHERE due_day IS NULL AND id BETWEEN :first AND :last;
\`\`\`

Ask before you change the wording of a letter, because the council has approved each one.
`;

export function libraryContent() {
  const skills = Object.entries(SKILL_DESCRIPTIONS).map(([name, description]) => [name, skill(name, description)]);
  return { catalogs: CATALOGS, skills: Object.fromEntries(skills), instructions: INSTRUCTIONS, subagents: SUBAGENTS };
}
