//! The expert's turn, as in `skyjo.bots.expert`.

use crate::baseline::first_best;
use crate::features::{COLUMN_FACTS, FACTS_PER_COLUMN, Input, Situation, column_rows};
use crate::game::{Round, Turn};
use crate::grid::*;
use crate::network::{EVALUATION_BATCH, FIRST, Network, Row};
use crate::rng::Rng;

/// As in `skyjo.bots.pace`.
pub const FREE_LAPS: usize = 30;

/// A turn, and the position after it.
#[derive(Clone, Copy)]
struct Outcome {
    turn: Turn,
    position: usize,
    column: Column,
    top: Slot,
    face_down: usize,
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
    let outcomes = outcomes(&grid, round.closer.is_none() && round.lap() >= FREE_LAPS);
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
    let inputs = inputs(&situation, context, &grid, &outcomes[chosen]);
    Decision { turn, card, inputs, value: values[chosen], value_before_draw: take_value.max(draw_value) }
}

/// Every way to play each of the 15 values. Equal slots of a column count once.
fn outcomes(grid: &Grid, hurry: bool) -> Vec<Outcome> {
    let distinct = |&at: &usize| !grid.column(at)[..at / WIDTH].contains(&grid.0[at]);
    let positions: Vec<usize> =
        grid.positions().filter(distinct).filter(|&at| !hurry || grid.0[at] == FACE_DOWN).collect();
    let face_down = grid.face_down();
    let outcome = |turn, position: usize, shown: Slot, discarded: Slot| {
        let [first, second] = grid.rest_of_column(position);
        let clears = first == shown && second == shown;
        let (column, top) = if clears { ([CLEARED; HEIGHT], shown) } else { ([shown, first, second], discarded) };
        Outcome { turn, position, column, top, face_down: face_down - usize::from(grid.0[position] == FACE_DOWN) }
    };
    let mut outcomes = Vec::with_capacity(16 * VALUES);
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

fn column_inputs(situation: &Situation, column: Column) -> [Input; HEIGHT + FACTS_PER_COLUMN] {
    let (rows, facts) = (column_rows(column), situation.column_facts(column));
    std::array::from_fn(
        |at| if at < HEIGHT { (rows[at], 1.0) } else { (COLUMN_FACTS + at - HEIGHT, facts[at - HEIGHT]) },
    )
}

fn inputs(situation: &Situation, mut inputs: Vec<Input>, grid: &Grid, outcome: &Outcome) -> Vec<Input> {
    for at in 0..WIDTH {
        inputs.extend(column_inputs(
            situation,
            if at == outcome.position % WIDTH { outcome.column } else { grid.column(at) },
        ));
    }
    inputs.extend(situation.top(outcome.top));
    inputs.push((situation.face_down_row(outcome.face_down), 1.0));
    inputs.retain(|input| input.1 != 0.0);
    inputs
}

/// The network's value for each outcome's `inputs`, with the parts that they share summed once.
fn values(network: &Network, situation: &Situation, context: &[Input], grid: &Grid, outcomes: &[Outcome]) -> Vec<f32> {
    let columns = [0, 1, 2, 3].map(|at| network.sum(&column_inputs(situation, grid.column(at))));
    let mut whole = network.sum(context);
    columns.iter().for_each(|column| whole.add(column, 1.0));
    let without = columns.map(|column| {
        let mut rest = whole;
        rest.add(&column, -1.0);
        rest
    });
    let tops: Vec<Row<FIRST>> = (LOWEST_CARD..=UNKNOWN).map(|top| network.sum(&situation.top(top))).collect();

    let mut values = Vec::with_capacity(outcomes.len() + EVALUATION_BATCH);
    let mut firsts = [Row::ZERO; EVALUATION_BATCH];
    for group in outcomes.chunks(EVALUATION_BATCH) {
        for (first, outcome) in firsts.iter_mut().zip(group) {
            let mut sum = without[outcome.position % WIDTH];
            sum.add(&tops[symbol(outcome.top)], 1.0);
            sum.add(&network.first[situation.face_down_row(outcome.face_down)], 1.0);
            for (row, amount) in column_inputs(situation, outcome.column) {
                sum.add(&network.first[row], amount);
            }
            *first = sum.relu();
        }
        values.extend(network.values(&firsts));
    }
    values
}
