//! The public and the careful baseline, as in `skyjo.bots.scorer`.

use crate::chance::Chance;
use crate::game::{Round, Turn};
use crate::grid::{COPIES, FACE_DOWN, Grid, Slot, is_card, symbol};

/// The turn to play, and the card that was taken or drawn for it.
pub fn choose(round: &mut Round, careful: bool, chance: &mut Chance) -> (Turn, Slot) {
    let grid = round.grids[round.current()];
    let late = -1.2447 * 4usize.saturating_sub(grid.face_down()) as f64;
    let wary = careful && round.closer.is_none() && grid.face_down() == 1;
    let lowest_other = round.rivals().map(|seat| round.grids[seat].expected_sum()).fold(f64::MAX, f64::min);
    let risk = |position: usize, saved: f64| {
        let own = grid.expected_sum() - saved;
        if wary && grid.0[position] == FACE_DOWN && own + 4.0 > lowest_other { own.max(0.0) } else { 0.0 }
    };
    let placing = |at: usize, card: Slot| placing_score(&grid, at, card, late) - risk(at, grid.points_saved(at, card));

    let top = round.top();
    let (take, score) = first_best(grid.positions().map(|at| (Turn::TakeDiscard(at), placing(at, top))));
    if score > f64::max(1.7061, f64::from(grid.cards().max().unwrap_or(0)) - 3.2558) {
        return (take, top);
    }
    let drawn = round.draw(chance);
    let keeps = grid.positions().map(|at| (Turn::KeepDrawn(at), placing(at, drawn)));
    let reveals = (0..12)
        .filter(|&at| grid.0[at] == FACE_DOWN)
        .map(|at| (Turn::DiscardDrawn(at), f64::max(0.05, 2.975 + luck(&grid, at) + late) - risk(at, 0.0)));
    (first_best(keeps.chain(reveals)).0, drawn)
}

pub fn first_best<T, Score: PartialOrd>(scored: impl Iterator<Item = (T, Score)>) -> (T, Score) {
    scored.reduce(|best, other| if other.1 > best.1 { other } else { best }).unwrap()
}

fn placing_score(grid: &Grid, position: usize, card: Slot, late: f64) -> f64 {
    let (old, mates) = (grid.0[position], grid.mates(position));
    let points = |slot: Slot| if is_card(slot) && mates.contains(&slot) { slot.max(0) } else { 0 };
    let pairs = if mates == [card; 2] { -card.max(0) } else { points(card) - points(old) };
    grid.points_saved(position, card) + 0.7307 * f64::from(pairs) + if old == FACE_DOWN { 0.477 + late } else { 0.0 }
}

fn luck(grid: &Grid, position: usize) -> f64 {
    match grid.mates(position) {
        [card, other] if card == other && is_card(card) => {
            f64::from(3 * i32::from(card) * COPIES[symbol(card)]) / 150.0
        }
        _ => 0.0,
    }
}
