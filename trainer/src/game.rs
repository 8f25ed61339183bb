//! A fast copy of the rules. `check.py` replays these games on the engine.

use crate::grid::*;
use crate::rng::Rng;

pub const MIN_PLAYERS: usize = 2;
pub const MAX_PLAYERS: usize = 8;

// For the estimates of the rounds left and of the chance to win.
const POINTS_PER_ROUND: f32 = 20.0;
const EXTRA_ROUNDS: f32 = 0.75; // the last round overshoots the target score
const SPREAD_PER_ROUND: f32 = 10.0; // points by which one round may change a lead

#[derive(Clone, Copy, PartialEq)]
pub enum LastTurns {
    EveryoneElse = 1,
    UpToStarter,
    Nobody,
}

#[derive(Clone, Copy)]
pub struct Rules {
    pub target_score: i32,
    pub max_rounds: usize,
    pub always_doubles: bool,
    pub last_turns: LastTurns,
    pub house: HouseRules,
}

#[derive(Clone, Copy, PartialEq)]
pub struct HouseRules {
    pub rows: usize,
    pub columns: usize,
    pub opening_cards: usize,
    pub clearing: Clearing,
    pub closer_multiplier: i32,
    pub closer_points: i32,
}

pub const STANDARD: HouseRules = HouseRules {
    rows: HEIGHT,
    columns: WIDTH,
    opening_cards: 2,
    clearing: Clearing::Columns,
    closer_multiplier: 2,
    closer_points: 0,
};

/// A game between two rounds.
#[derive(Clone)]
pub struct Standing {
    pub rules: Rules,
    pub totals: Vec<i32>,
    pub rounds_played: usize,
}

impl Standing {
    pub fn after(&self, scores: &[i32]) -> Standing {
        let totals = self.totals.iter().zip(scores).map(|(total, score)| total + score).collect();
        Standing { rules: self.rules, totals, rounds_played: self.rounds_played + 1 }
    }

    pub fn highest(&self) -> i32 {
        *self.totals.iter().max().unwrap()
    }

    pub fn is_over(&self) -> bool {
        self.highest() >= self.rules.target_score || (1..=self.rounds_played).contains(&self.rules.max_rounds)
    }

    /// An estimate, which includes the coming round.
    pub fn rounds_left(&self) -> f32 {
        let by_score = (self.rules.target_score - self.highest()) as f32 / POINTS_PER_ROUND + EXTRA_ROUNDS;
        match self.rules.max_rounds {
            0 => by_score,
            limit => by_score.min((limit - self.rounds_played) as f32),
        }
    }

    /// Exact once the game is over. Until then, a lead counts for more as the end comes nearer.
    pub fn chance_to_win(&self, seat: usize) -> f32 {
        let lowest = *self.totals.iter().min().unwrap();
        let odds = |total: i32| match self.is_over() {
            true => f32::from(total == lowest),
            false => ((lowest - total) as f32 / (SPREAD_PER_ROUND * self.rounds_left().sqrt())).exp(),
        };
        odds(self.totals[seat]) / self.totals.iter().map(|&total| odds(total)).sum::<f32>()
    }
}

/// A whole turn. The last two draw first.
#[derive(Clone, Copy, Debug)]
pub enum Turn {
    TakeDiscard(usize),
    KeepDrawn(usize),
    DiscardDrawn(usize),
}

#[derive(Clone)]
pub struct Round {
    pub standing: Standing,
    pub grids: Vec<Grid>,
    pub dealt: Vec<Grid>,
    pub draw_pile: Vec<Slot>,    // top last
    pub discard_pile: Vec<Slot>, // top last
    pub turns_played: usize,
    pub starter: usize,
    pub closer: Option<usize>,
}

impl Round {
    /// Dealt and opened: every seat shows its first cards.
    pub fn deal(standing: &Standing, rng: &mut Rng) -> Round {
        let seats = standing.totals.len();
        let mut draw_pile: Vec<Slot> = CARDS.flat_map(|card| (0..COPIES[symbol(card)]).map(move |_| card)).collect();
        rng.shuffle(&mut draw_pile);
        let house = standing.rules.house;
        let exists = |at: usize| at / WIDTH < house.rows && at % WIDTH < house.columns;
        let mut deal_slot = |at| if exists(at) { draw_pile.pop().unwrap() } else { CLEARED };
        let dealt: Vec<Grid> = (0..seats).map(|_| Grid(std::array::from_fn(&mut deal_slot))).collect();
        let mut discard_pile = draw_pile.split_off(draw_pile.len() - 1);
        let mut grids = dealt.clone();
        for (grid, dealt) in grids.iter_mut().zip(&dealt) {
            dealt.positions().skip(house.opening_cards).for_each(|at| grid.0[at] = FACE_DOWN);
        }
        let starter = (0..seats).rev().max_by_key(|&seat| (grids[seat].visible(), grids[seat].cards().max())).unwrap();
        grids.iter_mut().for_each(|grid| grid.clear(house.clearing, |card| discard_pile.push(card)));
        let standing = standing.clone();
        Round { standing, grids, dealt, draw_pile, discard_pile, turns_played: 0, starter, closer: None }
    }

    pub fn seats(&self) -> usize {
        self.grids.len()
    }

    pub fn current(&self) -> usize {
        (self.starter + self.turns_played) % self.seats()
    }

    pub fn lap(&self) -> usize {
        self.turns_played / self.seats()
    }

    pub fn clearing(&self) -> Clearing {
        self.standing.rules.house.clearing
    }

    pub fn top(&self) -> Slot {
        *self.discard_pile.last().unwrap()
    }

    /// The seats after the current one, in order of play.
    pub fn rivals(&self) -> impl Iterator<Item = usize> + Clone {
        let (current, seats) = (self.current(), self.seats());
        (1..seats).map(move |offset| (current + offset) % seats)
    }

    /// How many turns follow this one, if the round is closed by the end of it.
    pub fn last_turns_to_come(&self) -> usize {
        let stop = match self.standing.rules.last_turns {
            LastTurns::EveryoneElse => self.closer.unwrap_or(self.current()),
            LastTurns::UpToStarter => self.starter,
            LastTurns::Nobody => return 0,
        };
        (stop + self.seats() - self.current() - 1) % self.seats()
    }

    pub fn draw(&mut self, rng: &mut Rng) -> Slot {
        if self.draw_pile.is_empty() {
            self.draw_pile.extend(self.discard_pile.drain(..self.discard_pile.len() - 1));
            rng.shuffle(&mut self.draw_pile);
        }
        self.draw_pile.pop().unwrap()
    }

    /// Ends the turn in which `card` was taken or drawn, and says whether the round goes on.
    pub fn play(&mut self, turn: Turn, card: Slot) -> bool {
        let seat = self.current();
        let (Turn::TakeDiscard(position) | Turn::KeepDrawn(position) | Turn::DiscardDrawn(position)) = turn;
        let slot = self.grids[seat].0[position];
        let old = if slot == FACE_DOWN { self.dealt[seat].0[position] } else { slot };
        if matches!(turn, Turn::TakeDiscard(_)) {
            self.discard_pile.pop();
        }
        let (shown, discarded) = if matches!(turn, Turn::DiscardDrawn(_)) { (old, card) } else { (card, old) };
        self.discard_pile.push(discarded);
        self.show(seat, position, shown);
        if self.closer.is_none() && self.grids[seat].face_down() == 0 {
            self.closer = Some(seat);
        }
        let goes_on = self.closer.is_none() || self.last_turns_to_come() > 0;
        self.turns_played += 1;
        goes_on
    }

    pub fn show(&mut self, seat: usize, position: usize, card: Slot) {
        let clearing = self.clearing();
        self.grids[seat].show(position, card, clearing, |card| self.discard_pile.push(card));
    }

    /// The scores of a round that is over, with `hidden(seat, position)` under each face-down card.
    pub fn scores(&self, mut hidden: impl FnMut(usize, usize) -> Slot) -> Vec<i32> {
        let mut scores = Vec::with_capacity(self.seats());
        for (seat, mut grid) in self.grids.iter().copied().enumerate() {
            self.grids[seat].face_down_positions().for_each(|position| grid.0[position] = hidden(seat, position));
            grid.clear(self.clearing(), |_| ());
            scores.push(grid.visible());
        }
        let (closer, rules) = (self.closer.unwrap(), self.standing.rules);
        let beaten = (0..self.seats()).any(|seat| seat != closer && scores[seat] <= scores[closer]);
        if beaten {
            let multiplier = if scores[closer] > 0 || rules.always_doubles { rules.house.closer_multiplier } else { 1 };
            scores[closer] = multiplier * scores[closer] + rules.house.closer_points;
        }
        scores
    }

    pub fn true_scores(&self) -> Vec<i32> {
        self.scores(|seat, position| self.dealt[seat].0[position])
    }
}
