//! The expert's turn, as in `skyjo.bots.expert`.

use crate::baseline::first_best;
use crate::features::{Input, Situation};
use crate::game::{Round, Turn};
use crate::grid::*;
use crate::network::{EVALUATION_BATCH, FIRST, Network, Row};
use crate::rng::Rng;
use crate::roles::{PROSPECTS, roles_in};

/// As in `skyjo.bots.pace`.
pub const FREE_LAPS: usize = 30;

/// A turn, and the position after it.
#[derive(Clone, Copy)]
struct Outcome {
    turn: Turn,
    position: usize,
    grid: Grid,
    top: Slot,
}

pub struct Decision {
    pub turn: Turn,
    pub card: Slot,
    /// The table after the turn, and its value.
    pub inputs: Vec<Input>,
    pub value: f32,
    /// The value of the best play, before any card was drawn.
    pub value_before_draw: f32,
}

/// In `exploration_percent` of its turns it plays a random move, to learn what that is worth.
pub fn choose(network: &Network, round: &mut Round, exploration_percent: usize, rng: &mut Rng) -> Decision {
    let grid = round.grids[round.current()];
    let situation = Situation::new(round);
    let context = situation.context(round);
    let outcomes = outcomes(&grid, round.clearing(), round.closer.is_none() && round.lap() >= FREE_LAPS);
    let values = values(network, &situation, &context, &grid, &outcomes);

    let each = outcomes.len() / VALUES;
    let holding = |card: Slot| (each * symbol(card)..each * (symbol(card) + 1)).map(|at| (at, values[at]));
    let best_of = |card: Slot| holding(card).map(|option| option.1).fold(f32::MIN, f32::max);
    let draw_value: f32 = CARDS.map(|card| situation.chances[symbol(card)] * best_of(card)).sum();
    let top = round.top();
    let (take, take_value) =
        first_best(holding(top).filter(|&(at, _)| matches!(outcomes[at].turn, Turn::KeepDrawn(_))));

    let explores = rng.percent(exploration_percent);
    let (turn, card, chosen) = if take_value > draw_value && !explores {
        (Turn::TakeDiscard(outcomes[take].position), top, take)
    } else {
        let drawn = round.draw(rng);
        let chosen = if explores { each * symbol(drawn) + rng.below(each) } else { first_best(holding(drawn)).0 };
        (outcomes[chosen].turn, drawn, chosen)
    };
    let inputs = inputs(&situation, context, &outcomes[chosen]);
    Decision { turn, card, inputs, value: values[chosen], value_before_draw: take_value.max(draw_value) }
}

/// Every way to play each of the 15 values. Unless rows clear, equal slots of equal columns count once.
fn outcomes(grid: &Grid, clearing: Clearing, hurry: bool) -> Vec<Outcome> {
    let place = |at: usize| {
        let [first, second] = grid.rest_of_column(at);
        (grid.0[at], first.min(second), first.max(second))
    };
    let distinct = |&at: &usize| clearing == Clearing::ColumnsAndRows || (0..at).all(|other| place(other) != place(at));
    let positions: Vec<usize> =
        grid.positions().filter(distinct).filter(|&at| !hurry || grid.0[at] == FACE_DOWN).collect();
    let outcome = |turn, position: usize, shown: Slot, mut top: Slot| {
        let mut grid = *grid;
        grid.show(position, shown, clearing, |card| top = card);
        Outcome { turn, position, grid, top }
    };
    let mut outcomes = Vec::with_capacity(2 * GRID_SIZE * VALUES);
    for card in CARDS {
        for &at in &positions {
            let old = if grid.0[at] == FACE_DOWN { UNKNOWN } else { grid.0[at] };
            outcomes.push(outcome(Turn::KeepDrawn(at), at, card, old));
        }
        for &at in positions.iter().filter(|&&at| grid.0[at] == FACE_DOWN) {
            outcomes.push(outcome(Turn::DiscardDrawn(at), at, UNKNOWN, card));
        }
    }
    outcomes
}

fn inputs(situation: &Situation, mut inputs: Vec<Input>, outcome: &Outcome) -> Vec<Input> {
    for number in 0..situation.clearing.lines().max(WIDTH) {
        let line = outcome.grid.line(number);
        let roles = roles_in(line, number, situation.clearing);
        if number < WIDTH {
            inputs.extend(situation.column(line, roles));
        }
        for (prospect, card) in roles.prospects_of(line) {
            inputs.extend(situation.card(prospect, card));
        }
    }
    inputs.extend(situation.top(outcome.top));
    inputs.push((situation.face_down_row(outcome.grid.face_down()), 1.0));

    // Many cards share a row, and each row costs the same to learn from however often it occurs.
    inputs.retain(|input| input.1 != 0.0);
    inputs.sort_by_key(|input| input.0);
    inputs.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|input| input.1).sum())).collect()
}

/// The network's value for each outcome's `inputs`, with the parts that they share summed once.
fn values(network: &Network, situation: &Situation, context: &[Input], grid: &Grid, outcomes: &[Outcome]) -> Vec<f32> {
    let (mut card_sums, mut known) = (Vec::with_capacity(2 * GRID_SIZE * VALUES), [[None; VALUES]; PROSPECTS]);
    let mut add_line = |sum: &mut Row<FIRST>, line: Line, number: usize| {
        let roles = roles_in(line, number, situation.clearing);
        if number < WIDTH {
            network.add_rows(sum, &situation.column(line, roles));
        }
        for (prospect, card) in roles.prospects_of(line) {
            let at = known[prospect][symbol(card)].get_or_insert_with(|| {
                card_sums.push(network.sum(&situation.card(prospect, card)));
                card_sums.len() as u16 - 1
            });
            sum.add(&card_sums[usize::from(*at)], 1.0);
        }
    };
    let lines = situation.clearing.lines().max(WIDTH);
    let mut before = vec![Row::ZERO; lines];
    before.iter_mut().enumerate().for_each(|(number, sum)| add_line(sum, grid.line(number), number));
    let mut whole = network.sum(context);
    before.iter().for_each(|line| whole.add(line, 1.0));
    let tops: Vec<Row<FIRST>> = (LOWEST_CARD..=UNKNOWN).map(|top| network.sum(&situation.top(top))).collect();

    let mut values = Vec::with_capacity(outcomes.len() + EVALUATION_BATCH);
    let mut firsts = [Row::ZERO; EVALUATION_BATCH];
    for group in outcomes.chunks(EVALUATION_BATCH) {
        for (first, outcome) in firsts.iter_mut().zip(group) {
            *first = whole;
            first.add(&tops[symbol(outcome.top)], 1.0);
            first.add(&network.first[situation.face_down_row(outcome.grid.face_down())], 1.0);
            let cleared = outcome.grid.0[outcome.position] == CLEARED;
            let changed = if cleared { &[0, 1, 2, 3, 4, 5, 6][..] } else { &lines_through(outcome.position) };
            for &number in changed.iter().filter(|&&number| number < lines) {
                first.add(&before[number], -1.0);
                add_line(first, outcome.grid.line(number), number);
            }
            *first = first.relu();
        }
        values.extend(network.values(&firsts));
    }
    values
}
