//! What the network is told of a table after a move, as in `skyjo.bots.expert`.

use crate::expert::FREE_LAPS;
use crate::game::{LastTurns, Round};
use crate::grid::*;

// The first layer's rows, block by block.
const ROLES: usize = 24;
pub const COLUMN_FACTS: usize = ROLES * SYMBOLS;
pub const FACE_DOWN_COUNTS: usize = COLUMN_FACTS + 3;
const TOPS: usize = FACE_DOWN_COUNTS + 22;
const TOP_FACTS: usize = TOPS + SYMBOLS;
const CONTEXT: usize = TOP_FACTS + 3;
pub const INPUTS: usize = CONTEXT + 127;

/// A row of the first layer, and how much of it.
pub type Input = (usize, f32);

/// One row a slot, by what it holds and how it stands to its mates.
pub fn column_rows(column: Column) -> [usize; 3] {
    [0, 1, 2].map(|row| {
        let (slot, mates) = (column[row], [column[(row + 1) % 3], column[(row + 2) % 3]]);
        let kind = match pair_in(column) {
            Some(pair) => 1 + usize::from(slot == pair),
            None => 3 * usize::from(mates.iter().any(|&mate| is_card(mate) && mate > slot)),
        };
        let unseen_mates = mates.iter().filter(|&&mate| mate == FACE_DOWN || mate == UNKNOWN).count();
        (unseen_mates + 3 * kind + 12 * usize::from(column.contains(&UNKNOWN))) * SYMBOLS + symbol(slot)
    })
}

/// What a rival's grid shows, and what each card would do for it.
struct Rival {
    seat: usize,
    face_down: usize,
    visible: i32,
    shown: [f32; VALUES],
    pairs: [f32; VALUES],
    gains: [f32; VALUES],
}

impl Rival {
    fn new(seat: usize, grid: &Grid) -> Rival {
        let [mut shown, mut pairs, mut gains] = [[0.0f32; VALUES]; 3];
        grid.cards().for_each(|card| shown[symbol(card)] += 1.0);
        let highest = grid.cards().map(f64::from).fold(if grid.face_down() > 0 { MEAN_CARD } else { -2.0 }, f64::max);
        CARDS.for_each(|card| gains[symbol(card)] = (highest as f32 - f32::from(card)).max(0.0));
        for at in grid.positions() {
            let [card, other] = grid.mates(at);
            if card == other && is_card(card) {
                pairs[symbol(card)] = 1.0;
                gains[symbol(card)] = gains[symbol(card)].max(grid.points_saved(at, card) as f32);
            }
        }
        Rival { seat, face_down: grid.face_down(), visible: grid.visible(), shown, pairs, gains }
    }

    fn rough_sum(&self) -> i32 {
        self.visible + 5 * self.face_down as i32
    }
}

/// All that stays the same whichever move the current seat makes.
pub struct Situation {
    /// Of each value, among the cards that are not on show or in the discard pile.
    pub chances: [f32; VALUES],
    mean: f32,
    closed: bool,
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
        let mean = CARDS.map(|card| f32::from(card) * chances[symbol(card)]).sum();
        let rivals = round.rivals().map(|seat| Rival::new(seat, &round.grids[seat])).collect();
        Situation { chances, mean, closed: round.closer.is_some(), rivals }
    }

    pub fn column_facts(&self, column: Column) -> [f32; 3] {
        let points = |slot| if is_card(slot) { f32::from(slot) } else { f32::from(slot != CLEARED) * self.mean };
        let (pair, third) = pair_in(column).map_or((0, 0.0), |pair| (pair, self.chances[symbol(pair)]));
        [column.map(points).iter().sum::<f32>() / 20.0, 5.0 * third, f32::from(pair) * third]
    }

    pub fn face_down_row(&self, face_down: usize) -> usize {
        FACE_DOWN_COUNTS + face_down + 11 * usize::from(self.closed)
    }

    /// The card left on the discard pile, and its use to the next player.
    pub fn top(&self, top: Slot) -> [Input; 4] {
        let next = &self.rivals[0];
        let of = |values: &[f32; VALUES]| values.get(symbol(top)).copied().unwrap_or(0.0);
        [
            (TOPS + symbol(top), 1.0),
            (TOP_FACTS, of(&next.gains) / 10.0),
            (TOP_FACTS + 1, of(&next.pairs)),
            (TOP_FACTS + 2, of(&next.shown).min(1.0) * f32::from(top) / 10.0),
        ]
    }

    pub fn context(&self, round: &Round) -> Vec<Input> {
        let (standing, rules, rivals) = (&round.standing, round.standing.rules, &self.rivals);
        let own_total = standing.totals[round.current()];
        let expected = |rival: &Rival| rival.visible as f32 + self.mean * rival.face_down as f32;
        let projected = |rival: &Rival| standing.totals[rival.seat] + rival.rough_sum();
        let room = |total: i32| ((rules.target_score - total) as f32 / 40.0).clamp(-1.0, 2.5) - 1.0;
        let mean_of = |of: &dyn Fn(&Rival) -> f32| rivals.iter().map(of).sum::<f32>() / rivals.len() as f32;
        let by_chance = |values: &[f32; VALUES]| values.iter().zip(self.chances).map(|(a, b)| a * b).sum::<f32>();
        let first_by = |key: &dyn Fn(&Rival) -> i32| (0..rivals.len()).min_by_key(|&at| key(&rivals[at])).unwrap();
        let lap = round.lap().min(FREE_LAPS) as f32;

        let mut facts = Vec::with_capacity(INPUTS - CONTEXT);
        facts.extend((2..=8).map(|seats| f32::from(seats == round.seats())));
        facts.extend([
            1.0,
            f32::from(rules.always_doubles),
            f32::from(rules.last_turns == LastTurns::UpToStarter),
            f32::from(rules.last_turns == LastTurns::Nobody),
            f32::from(standing.rounds_played + 1 == rules.max_rounds),
            round.last_turns_to_come() as f32 / rivals.len() as f32,
            lap / 15.0,
            (lap - (FREE_LAPS - 8) as f32).max(0.0) / 4.0,
            self.mean - MEAN_CARD as f32,
            5.0 * self.chances[..3].iter().sum::<f32>() - 1.0,
            5.0 * self.chances[12..].iter().sum::<f32>() - 1.0,
            standing.rounds_played.min(10) as f32 / 5.0,
            1.0 / standing.rounds_left().sqrt(),
            2.0 * standing.chance_to_win(round.current()) - 1.0,
            room(own_total),
            room(rivals.iter().map(projected).max().unwrap()),
            mean_of(&expected) / 20.0 - 1.5,
            mean_of(&|rival| rival.face_down as f32) / 5.0,
        ]);
        let soonest = first_by(&|rival| if Some(rival.seat) == round.closer { -1 } else { rival.face_down as i32 });
        for at in [0, first_by(&Rival::rough_sum), soonest, first_by(&projected)] {
            let rival = &rivals[at];
            facts.extend((0..=10).map(|count| f32::from(count == rival.face_down)));
            facts.extend([
                expected(rival) / 20.0 - 1.5,
                by_chance(&rival.gains) / 4.0,
                5.0 * by_chance(&rival.pairs),
                at as f32 / 4.0,
                f32::from(at < round.last_turns_to_come()),
                ((standing.totals[rival.seat] - own_total) as f32 / 40.0).clamp(-2.5, 2.5),
                rival.gains[0] / 10.0,
            ]);
        }
        facts.extend(rivals[0].shown.map(|count| count / 2.0));
        facts.extend(rivals[0].pairs);
        assert_eq!(facts.len(), INPUTS - CONTEXT);
        (CONTEXT..).zip(facts).filter(|input| input.1 != 0.0).collect()
    }
}
