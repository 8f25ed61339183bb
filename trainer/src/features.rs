//! The network's inputs for a table after a move, as in `skyjo.bots.expert`.

use crate::expert::FREE_LAPS;
use crate::game::{HouseRules, LastTurns, MAX_PLAYERS, MIN_PLAYERS, Round};
use crate::grid::*;
use crate::roles::{PROSPECTS, ROLES, Roles, SHORT_ROLES};
use crate::scales;

/// 0 to 10. After an opening of one card, 11 count as 10.
const FACE_DOWN_COUNTS: usize = 11;
const FACTS_PER_COLUMN: usize = 3;
const FACTS_PER_TOP: usize = 3;
const FACTS_PER_CARD: usize = 8;
const CONTEXT_FACTS: usize = 149;

// Where each block of the first layer's rows starts. The slots' block is first.
const COLUMN_FACTS: usize = ROLES * SYMBOLS;
const FACE_DOWN_BEFORE_CLOSE: usize = COLUMN_FACTS + FACTS_PER_COLUMN;
const FACE_DOWN_AFTER_CLOSE: usize = FACE_DOWN_BEFORE_CLOSE + FACE_DOWN_COUNTS;
const TOPS: usize = FACE_DOWN_AFTER_CLOSE + FACE_DOWN_COUNTS;
const TOP_FACTS: usize = TOPS + SYMBOLS;
const CONTEXT: usize = TOP_FACTS + FACTS_PER_TOP;
const SHORT_SLOTS: usize = CONTEXT + CONTEXT_FACTS;
const CARD_FACTS: usize = SHORT_SLOTS + SHORT_ROLES * SYMBOLS;
pub const INPUTS: usize = CARD_FACTS + PROSPECTS * FACTS_PER_CARD;

const ROUNDED_MEAN_CARD: i32 = 5;
/// How many values count as low, and as high.
const EXTREME_VALUES: usize = 3;
/// Cards above this are worth replacing.
const HIGHEST_KEPT: Slot = 4;

/// A row of the first layer, and the factor to multiply it by.
pub type Input = (usize, f32);

/// What a rival's grid shows, and what each card would do for it.
struct Rival {
    seat: usize,
    face_down: usize,
    visible: i32,
    excess: i32,
    cleared: usize,
    shown: [f32; VALUES],
    pairs: [f32; VALUES],
    gains: [f32; VALUES],
}

impl Rival {
    fn new(seat: usize, grid: &Grid, clearing: Clearing) -> Rival {
        let [mut shown, mut pairs, mut gains] = [[0.0f32; VALUES]; 3];
        grid.cards().for_each(|card| shown[symbol(card)] += 1.0);
        let floor = if grid.face_down() > 0 { MEAN_CARD } else { f64::from(LOWEST_CARD) };
        let highest = grid.cards().map(f64::from).fold(floor, f64::max);
        CARDS.for_each(|card| gains[symbol(card)] = (highest as f32 - f32::from(card)).max(0.0));
        for (at, card) in grid.completions(clearing) {
            pairs[symbol(card)] = 1.0;
            gains[symbol(card)] = gains[symbol(card)].max(grid.points_saved(at, card, clearing) as f32);
        }
        let excess = grid.cards().map(|card| i32::from(card - HIGHEST_KEPT).max(0)).sum();
        let cleared = GRID_SIZE - grid.positions().count();
        Rival { seat, face_down: grid.face_down(), visible: grid.visible(), excess, cleared, shown, pairs, gains }
    }

    fn rough_sum(&self) -> i32 {
        self.visible + ROUNDED_MEAN_CARD * self.face_down as i32
    }
}

/// All that stays the same whichever move the current seat makes.
pub struct Situation {
    /// The chance of each value, among the cards that are neither face up nor in the discard pile.
    pub chances: [f32; VALUES],
    mean_unseen: f32,
    /// The expected points of each symbol.
    points: [f32; SYMBOLS],
    closed: bool,
    pub clearing: Clearing,
    rivals: Vec<Rival>,
}

impl Situation {
    pub fn new(round: &Round) -> Situation {
        let mut unseen = COPIES;
        for card in round.grids.iter().flat_map(Grid::cards).chain(round.discard_pile.iter().copied()) {
            unseen[symbol(card)] -= 1;
        }
        let count: i32 = unseen.iter().sum();
        let chances = unseen.map(|copies| copies as f32 / count as f32);
        let mean_unseen = CARDS.map(|card| f32::from(card) * chances[symbol(card)]).sum();
        let mut points = [mean_unseen; SYMBOLS];
        CARDS.for_each(|card| points[symbol(card)] = f32::from(card));
        points[symbol(CLEARED)] = 0.0;
        let rivals = round.rivals().map(|seat| Rival::new(seat, &round.grids[seat], round.clearing())).collect();
        Situation { chances, mean_unseen, points, closed: round.closer.is_some(), clearing: round.clearing(), rivals }
    }

    /// A column's slots, its expected sum, and the chance that a draw completes its pair.
    #[inline(always)]
    pub fn column(&self, column: Line, roles: &Roles) -> [Input; HEIGHT + FACTS_PER_COLUMN] {
        let rows: [usize; HEIGHT] =
            std::array::from_fn(|at| usize::from(roles.roles[at]) * SYMBOLS + symbol(column[at]));
        let slot = |row: usize| (if row < COLUMN_FACTS { row } else { row - COLUMN_FACTS + SHORT_SLOTS }, 1.0);
        let (pair, chance_of_third) = roles.pair.map_or((0, 0.0), |pair| (pair, self.chances[symbol(pair)]));
        [
            slot(rows[0]),
            slot(rows[1]),
            slot(rows[2]),
            (COLUMN_FACTS, column.iter().map(|&slot| self.points[symbol(slot)]).sum::<f32>() / scales::SUM),
            (COLUMN_FACTS + 1, scales::CHANCE * chance_of_third),
            (COLUMN_FACTS + 2, f32::from(pair) * chance_of_third),
        ]
    }

    /// A card in a line: the chance to draw its like, whether the previous player shows one, and the next wants one.
    pub fn card(&self, prospect: usize, card: Slot) -> [Input; FACTS_PER_CARD] {
        let (next, previous, at) = (&self.rivals[0], self.rivals.last().unwrap(), symbol(card));
        let facts = [1.0, scales::CHANCE * self.chances[at], previous.shown[at].min(1.0), next.pairs[at]];
        let factors = [1.0, f32::from(card) / scales::CARD];
        std::array::from_fn(|fact| (CARD_FACTS + prospect * FACTS_PER_CARD + fact, facts[fact / 2] * factors[fact % 2]))
    }

    pub fn face_down_row(&self, face_down: usize) -> usize {
        face_down.min(FACE_DOWN_COUNTS - 1) + if self.closed { FACE_DOWN_AFTER_CLOSE } else { FACE_DOWN_BEFORE_CLOSE }
    }

    /// The card left on the discard pile, and its use to the next player.
    pub fn top(&self, top: Slot) -> [Input; 1 + FACTS_PER_TOP] {
        let next = &self.rivals[0];
        let of = |values: &[f32; VALUES]| values.get(symbol(top)).copied().unwrap_or(0.0);
        [
            (TOPS + symbol(top), 1.0),
            (TOP_FACTS, of(&next.gains) / scales::CARD),
            (TOP_FACTS + 1, of(&next.pairs)),
            (TOP_FACTS + 2, of(&next.shown).min(1.0) * f32::from(top) / scales::CARD),
        ]
    }

    pub fn context(&self, round: &Round) -> Vec<Input> {
        let (standing, rules, rivals) = (&round.standing, round.standing.rules, &self.rivals);
        let own_total = standing.totals[round.current()];
        let expected = |rival: &Rival| rival.visible as f32 + self.mean_unseen * rival.face_down as f32;
        let projected = |rival: &Rival| standing.totals[rival.seat] + rival.rough_sum();
        let gap_to_target =
            |total: i32| ((rules.target_score - total) as f32 / scales::TOTAL).clamp(-1.0, scales::MAX_TOTAL_GAP) - 1.0;
        let mean_of = |of: &dyn Fn(&Rival) -> f32| rivals.iter().map(of).sum::<f32>() / rivals.len() as f32;
        let by_chance = |values: &[f32; VALUES]| values.iter().zip(self.chances).map(|(a, b)| a * b).sum::<f32>();
        let first_by = |key: &dyn Fn(&Rival) -> i32| (0..rivals.len()).min_by_key(|&at| key(&rivals[at])).unwrap();
        let lap = round.lap().min(FREE_LAPS) as f32;

        let mut facts = Vec::with_capacity(CONTEXT_FACTS);
        facts.extend((MIN_PLAYERS..=MAX_PLAYERS).map(|seats| f32::from(seats == round.seats())));
        facts.extend([
            1.0, // the first layer's bias
            f32::from(rules.always_doubles),
            f32::from(rules.last_turns == LastTurns::UpToStarter),
            f32::from(rules.last_turns == LastTurns::Nobody),
            f32::from(standing.rounds_played + 1 == rules.max_rounds),
            round.last_turns_to_come() as f32 / rivals.len() as f32,
            lap / scales::LAPS,
            (lap - (FREE_LAPS - scales::LATE_LAP_COUNT) as f32).max(0.0) / scales::LATE_LAPS,
            self.mean_unseen - MEAN_CARD as f32,
            scales::CHANCE * self.chances[..EXTREME_VALUES].iter().sum::<f32>() - 1.0,
            scales::CHANCE * self.chances[VALUES - EXTREME_VALUES..].iter().sum::<f32>() - 1.0,
            standing.rounds_played.min(scales::MAX_ROUNDS_PLAYED) as f32 / scales::ROUNDS,
            1.0 / standing.rounds_left().sqrt(),
            2.0 * standing.chance_to_win(round.current()) - 1.0,
            gap_to_target(own_total),
            gap_to_target(rivals.iter().map(projected).max().unwrap()),
            mean_of(&expected) / scales::SUM - scales::TYPICAL_GRID_SUM,
            mean_of(&|rival| rival.face_down as f32) / scales::FACE_DOWN,
        ]);
        let soonest = first_by(&|rival| if Some(rival.seat) == round.closer { -1 } else { rival.face_down as i32 });
        let chosen = [0, first_by(&Rival::rough_sum), soonest, first_by(&projected)];
        for at in chosen {
            let rival = &rivals[at];
            facts.extend(
                (0..FACE_DOWN_COUNTS).map(|count| f32::from(count == rival.face_down.min(FACE_DOWN_COUNTS - 1))),
            );
            facts.extend([
                expected(rival) / scales::SUM - scales::TYPICAL_GRID_SUM,
                by_chance(&rival.gains) / scales::MEAN_GAIN,
                scales::CHANCE * by_chance(&rival.pairs),
                at as f32 / scales::SEATS,
                f32::from(at < round.last_turns_to_come()),
                ((standing.totals[rival.seat] - own_total) as f32 / scales::TOTAL)
                    .clamp(-scales::MAX_TOTAL_GAP, scales::MAX_TOTAL_GAP),
                rival.gains[0] / scales::CARD,
            ]);
        }
        facts.extend(rivals[0].shown.map(|count| count / scales::COPIES));
        facts.extend(rivals[0].pairs);
        for at in chosen {
            facts.extend([rivals[at].excess as f32 / scales::SUM, rivals[at].cleared as f32 / scales::CLEARED]);
        }
        let with_face_down = |count: usize| rivals.iter().filter(|rival| rival.face_down == count).count() as f32;
        facts.extend([1, 2, 3].map(|count| with_face_down(count) / scales::RIVALS));
        facts.extend(house_facts(rules.house));
        assert_eq!(facts.len(), CONTEXT_FACTS);
        (CONTEXT..).zip(facts).filter(|input| input.1 != 0.0).collect()
    }
}

/// All 0 in the standard game.
fn house_facts(house: HouseRules) -> [f32; 11] {
    let points = house.closer_points as f32 / scales::TOTAL;
    [
        f32::from(house.rows == 1),
        f32::from(house.rows == 2),
        f32::from(house.columns == 1),
        f32::from(house.columns == 2),
        f32::from(house.columns == 3),
        f32::from(house.clearing == Clearing::ColumnsAndRows),
        f32::from(house.clearing == Clearing::None),
        f32::from(house.closer_multiplier == 1),
        1.0 - 2.0 / house.closer_multiplier as f32,
        points,
        points.sqrt(),
    ]
}
