//! How a slot stands in its column and its row, as in `skyjo.bots.expert.roles`.

use crate::grid::*;
use std::sync::LazyLock;

/// How a slot compares with the rest of a column of three. The first and the last are for a column without a pair.
enum Relation {
    NotLower,
    BesidePair,
    InPair,
    Lower,
}
const RELATIONS: usize = 4;
/// 0, 1 or 2 of the column's other slots.
const UNSEEN_COUNTS: usize = 3;
/// In a column of three: whether it holds UNKNOWN, the slot's relation, and its count of unseen others.
pub const ROLES: usize = 2 * RELATIONS * UNSEEN_COUNTS;

/// In a shorter column, by what the slot lies beside.
enum Beside {
    Nothing,
    FaceDown,
    Unknown,
    HigherCard,
    LowerCard,
}
pub const SHORT_ROLES: usize = 5;

/// A line of two, three or four lacks one to three cards.
const LACKS: usize = 6;
/// Column or row, whether the line has an unseen card, and what it lacks.
pub const PROSPECTS: usize = 2 * 2 * LACKS;

fn is_unseen(slot: Slot) -> bool {
    slot == FACE_DOWN || slot == UNKNOWN
}

/// The value that two cards of the column show.
fn pair_in([top, middle, bottom, _]: Line) -> Option<Slot> {
    let pair = if top == middle || top == bottom { Some(top) } else { (middle == bottom).then_some(middle) };
    pair.filter(|&slot| is_card(slot))
}

/// The role of a column's slot. Those of short columns follow the others. Where nothing clears, each card is alone.
fn role(column: Line, row: usize, clears: bool) -> usize {
    let (slot, others) = (column[row], [column[(row + 1) % HEIGHT], column[(row + 2) % HEIGHT]]);
    if !clears || (HEIGHT - 1..WIDTH).contains(&count_in(column, CLEARED)) {
        let beside = match others[0].min(others[1]) {
            other if other == CLEARED || slot == CLEARED || !clears => Beside::Nothing,
            FACE_DOWN => Beside::FaceDown,
            UNKNOWN => Beside::Unknown,
            other if other > slot => Beside::HigherCard,
            _ => Beside::LowerCard,
        };
        return ROLES + beside as usize;
    }
    let relation = match pair_in(column) {
        Some(pair) if slot == pair => Relation::InPair,
        Some(_) => Relation::BesidePair,
        None if others.iter().any(|&other| is_card(other) && other > slot) => Relation::Lower,
        None => Relation::NotLower,
    };
    let unseen_others = others.into_iter().filter(|&other| is_unseen(other)).count();
    (usize::from(column.contains(&UNKNOWN)) * RELATIONS + relation as usize) * UNSEEN_COUNTS + unseen_others
}

/// How far a line is from clearing in the value of one of its cards.
fn prospect(line: Line, card: Slot, is_row: bool) -> Option<usize> {
    let length = WIDTH - count_in(line, CLEARED);
    let kind = 2 * usize::from(is_row) + usize::from(line.into_iter().any(is_unseen));
    (is_card(card) && length > 1).then(|| kind * LACKS + (length - 1) * (length - 2) / 2 + count_in(line, card) - 1)
}

/// All of the above for one line.
pub struct Roles {
    pub roles: [u8; HEIGHT],
    pub pair: Option<Slot>,
    prospects: [Option<u8>; WIDTH],
}

impl Roles {
    pub fn prospects_of(&self, line: Line) -> impl Iterator<Item = (usize, Slot)> {
        (0..WIDTH).filter_map(move |at| Some((usize::from(self.prospects[at]?), line[at])))
    }
}

/// Looked up, since working them out each time would take most of the training.
pub fn roles_in(line: Line, number: usize, clearing: Clearing) -> &'static Roles {
    const EVERY_LINE: usize = SYMBOLS.pow(WIDTH as u32);
    const KINDS: [(bool, bool); 3] = [(false, false), (false, true), (true, true)]; // is a row, can clear
    static TABLE: LazyLock<Vec<Roles>> = LazyLock::new(|| {
        let of = |id: usize| {
            let line: Line = std::array::from_fn(|at| (id / SYMBOLS.pow(at as u32) % SYMBOLS) as Slot + LOWEST_CARD);
            let (is_row, clears) = KINDS[id / EVERY_LINE];
            Roles {
                roles: [0, 1, 2].map(|row| role(line, row, clears) as u8),
                pair: pair_in(line).filter(|_| clears),
                prospects: line.map(|card| prospect(line, card, is_row).filter(|_| clears).map(|number| number as u8)),
            }
        };
        (0..KINDS.len() * EVERY_LINE).map(of).collect()
    });
    let kind = usize::from(number >= WIDTH) + usize::from(number < clearing.lines());
    &TABLE[line.iter().rev().fold(kind, |id, &slot| id * SYMBOLS + symbol(slot))]
}
