// An eslint rule that keeps the imports between the table's folders going one way.
// Unlike eslint's own no-restricted-imports, it also sees the imports of types, which stand in comments.
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const TABLE = fileURLToPath(new URL("../../service/skyjo/web/table", import.meta.url));
const COMMON = ["common/browser", "common/languages", "common/api", "common/widgets", "common/rules"];
const GAME_PARTS = ["game/state", "game/board", "game/dialogs"];

/** What each folder may import besides its own files. A folder that is not listed may import nothing else. */
const MAY_IMPORT = {
  "common/browser": [],
  "common/languages": ["common/browser"],
  "common/api": ["common/browser"],
  "common/widgets": ["common/browser", "common/languages", "common/api"],
  "common/rules": ["common/browser", "common/languages", "common/api", "common/widgets"],
  panel: COMMON,
  lobby: COMMON,
  "game/state": COMMON,
  "game/board": [...COMMON, "game/state"],
  "game/dialogs": [...COMMON, "game/state", "game/board"],
  "game/live": [...COMMON, ...GAME_PARTS],
  "game/replay": [...COMMON, ...GAME_PARTS],
  game: [...COMMON, ...GAME_PARTS, "game/live", "game/replay"],
  ".": [...COMMON, "panel", "lobby", "game"],
};

const TYPE_IMPORT = /(?:@import\s[^"]*|import\()"([^"]+)"/g;

export const importOrder = {
  create(context) {
    const folder = dirname(context.filename);
    const [, listed = []] = Object.entries(MAY_IMPORT).find(([name]) => join(TABLE, name) === folder) ?? [];
    const allowed = [folder, ...listed.map((name) => join(TABLE, name))];

    function check(path, loc) {
      if (allowed.includes(dirname(resolve(folder, path)))) return;
      context.report({ loc, message: `This folder may not import ${path}. See tests/web/import-order.js.` });
    }

    return {
      "Literal.source": ({ value, loc }) => check(value, loc),
      Program() {
        for (const { value, loc } of context.sourceCode.getAllComments()) {
          for (const [, path] of value.matchAll(TYPE_IMPORT)) check(path, loc);
        }
      },
    };
  },
};
