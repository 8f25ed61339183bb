//! The public and the careful baseline, as in `skyjo.bots.scorer`. They play no house rules here.

use crate::game::{Round, Turn};
use crate::grid::{COPIES, Clearing, DECK_SIZE, FACE_DOWN, Grid, Slot, is_card, symbol};
use crate::rng::Rng;

const LEAST_FOR_DRAW: f64 = 1.7061;
const DRAW_BELOW_HIGHEST: f64 = 3.2558;
const PER_PAIR_POINT: f64 = 0.7307;
const FOR_COVERING: f64 = 0.477;
const FOR_REVEALING: f64 = 2.975;
const PER_LATE_CARD: f64 = -1.2447;

const LATE_BELOW: usize = 4; // face-down cards
const LEAST_FOR_REVEALING: f64 = 0.05;
const SAFE_LEAD: f64 = 4.0;

/// The turn to play, and the card that was taken or drawn for it.
pub fn choose(round: &mut Round, careful: bool, rng: &mut Rng) -> (Turn, Slot) {
    let grid = round.grids[round.current()];
    let late_penalty = PER_LATE_CARD * LATE_BELOW.saturating_sub(grid.face_down()) as f64;
    let avoids_closing = careful && round.closer.is_none() && grid.face_down() == 1;
    let lowest_other = round.rivals().map(|seat| round.grids[seat].expected_sum()).fold(f64::MAX, f64::min);
    let risk = |position: usize, saved: f64| {
        let own = grid.expected_sum() - saved;
        if avoids_closing && grid.0[position] == FACE_DOWN && own + SAFE_LEAD > lowest_other {
            own.max(0.0)
        } else {
            0.0
        }
    };
    let placing = |at: usize, card: Slot| {
        placing_score(&grid, at, card, late_penalty) - risk(at, grid.points_saved(at, card, Clearing::Columns))
    };

    let top = round.top();
    let (take, score) = first_best(grid.positions().map(|at| (Turn::TakeDiscard(at), placing(at, top))));
    if score > f64::max(LEAST_FOR_DRAW, f64::from(grid.cards().max().unwrap_or(0)) - DRAW_BELOW_HIGHEST) {
        return (take, top);
    }
    let drawn = round.draw(rng);
    let keeps = grid.positions().map(|at| (Turn::KeepDrawn(at), placing(at, drawn)));
    let reveals = grid.face_down_positions().map(|at| {
        (
            Turn::DiscardDrawn(at),
            f64::max(LEAST_FOR_REVEALING, FOR_REVEALING + clearing_bonus(&grid, at) + late_penalty) - risk(at, 0.0),
        )
    });
    (first_best(keeps.chain(reveals)).0, drawn)
}

pub fn first_best<T, Score: PartialOrd>(scored: impl Iterator<Item = (T, Score)>) -> (T, Score) {
    scored.reduce(|best, other| if other.1 > best.1 { other } else { best }).unwrap()
}

fn placing_score(grid: &Grid, position: usize, card: Slot, late_penalty: f64) -> f64 {
    let (old, others) = (grid.0[position], grid.rest_of_column(position));
    let points = |slot: Slot| if is_card(slot) && others.contains(&slot) { slot.max(0) } else { 0 };
    let pairs = if others == [card; 2] { -card.max(0) } else { points(card) - points(old) };
    grid.points_saved(position, card, Clearing::Columns)
        + PER_PAIR_POINT * f64::from(pairs)
        + if old == FACE_DOWN { FOR_COVERING + late_penalty } else { 0.0 }
}

/// The points that turning up this card is expected to save by clearing its column.
fn clearing_bonus(grid: &Grid, position: usize) -> f64 {
    match grid.rest_of_column(position) {
        [card, other] if card == other && is_card(card) => {
            f64::from(3 * i32::from(card) * COPIES[symbol(card)]) / DECK_SIZE as f64
        }
        _ => 0.0,
    }
}
