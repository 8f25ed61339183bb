"""What a person could not read on a page."""

# The parts of the table that are off the screen, and the seats that lie on another.
MISPLACED = """() => {
  const parts = [...document.querySelectorAll(".seat, .piles, .prompt")];
  const reaches = (a, b) => a.left < b.right - 1 && a.top < b.bottom - 1;
  const overlap = (a, b) => reaches(a, b) && reaches(b, a);
  const box = (part) => part.getBoundingClientRect();
  const isOff = ({ left, top, right, bottom }) => Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1;
  const isCovered = (part) => parts.some((other) => other !== part && overlap(box(part), box(other)));
  return parts.filter((part) => isOff(box(part)) || isCovered(part)).map((part) => part.className);
}"""

# Each number, word of the prompt or word of the latest move that leaves its box or the screen.
# A name may be cut short, and a dialog may scroll up and down.
CLIPPED = """() => {
  const BOXES = ".prompt, .seat, .showing, .tally, td, .standings li, .clock, .button, body";
  const EXEMPT = ".name, .mention, .unseen, .compact, .tool, .journal p:not(:last-child)";
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const clipped = [];
  while (texts.nextNode()) {
    const { data, parentElement: parent } = texts.currentNode;
    const matters = /\\d/.test(data) || (data.trim() && parent.closest(".prompt, .journal"));
    if (!matters || parent.closest(EXEMPT)) continue;
    const range = new Range();
    range.selectNode(texts.currentNode);
    // A line's box is taller than its letters.
    const slack = parseFloat(getComputedStyle(parent).fontSize) / 5;
    let scrolls = false;
    for (let box = parent; box; box = box === root ? null : box.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(box);
      scrolls ||= overflowY === "auto" && box.matches("dialog .body");
      if (overflowX === "visible" && !box.matches(BOXES)) continue;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const leaves = (line) =>
        line.left < left - 1 ||
        line.right > right + 1 ||
        (!scrolls && (line.top < top - slack || line.bottom > bottom + slack));
      if ([...range.getClientRects()].some(leaves)) clipped.push(`"${data}" leaves ${box.className || box.tagName}`);
    }
  }
  return clipped;
}"""

# The elements of a dialog that only scrolling would show.
OUT_OF_SIGHT = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
  const [own, body] = [element, element.closest(".body")].map((each) => each.getBoundingClientRect());
  return own.top < body.top || own.bottom > body.bottom + 1;
}).map((element) => element.textContent)"""
