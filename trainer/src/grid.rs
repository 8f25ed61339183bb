//! Cards and grids. A slot holds a card's value, or one of three marks above 12.

pub type Slot = i8;
pub const FACE_DOWN: Slot = 13;
/// A card that the move being weighed will show, whatever it is.
pub const UNKNOWN: Slot = 14;
pub const CLEARED: Slot = 15;
pub const SYMBOLS: usize = 18;

pub const VALUES: usize = 15;
pub const LOWEST_CARD: Slot = -2;
pub const CARDS: std::ops::RangeInclusive<Slot> = LOWEST_CARD..=12;
pub const COPIES: [i32; VALUES] = [5, 10, 15, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10];
pub const DECK_SIZE: usize = 150;
pub const MEAN_CARD: f64 = 760.0 / DECK_SIZE as f64;

pub const WIDTH: usize = 4;
pub const HEIGHT: usize = 3;
pub const GRID_SIZE: usize = WIDTH * HEIGHT;

/// Lines are numbered in the order in which they are judged: the columns, then the rows.
pub const LINES: usize = WIDTH + HEIGHT;
/// A column's fourth slot is CLEARED.
pub type Line = [Slot; WIDTH];

#[derive(Clone, Copy, PartialEq)]
pub enum Clearing {
    Columns = 1,
    ColumnsAndRows,
    None,
}

impl Clearing {
    /// How many of the lines can clear.
    pub fn lines(self) -> usize {
        match self {
            Clearing::Columns => WIDTH,
            Clearing::ColumnsAndRows => LINES,
            Clearing::None => 0,
        }
    }
}

pub fn symbol(slot: Slot) -> usize {
    (slot - LOWEST_CARD) as usize
}

pub fn is_card(slot: Slot) -> bool {
    slot < FACE_DOWN
}

pub fn count_in(line: Line, slot: Slot) -> usize {
    line.iter().filter(|&&other| other == slot).count()
}

pub fn lines_through(position: usize) -> [usize; 2] {
    [position % WIDTH, WIDTH + position / WIDTH]
}

#[derive(Clone, Copy)]
pub struct Grid(pub [Slot; GRID_SIZE]);

impl Grid {
    pub fn line(&self, number: usize) -> Line {
        match number.checked_sub(WIDTH) {
            None => [self.0[number], self.0[number + WIDTH], self.0[number + 2 * WIDTH], CLEARED],
            Some(row) => std::array::from_fn(|column| self.0[WIDTH * row + column]),
        }
    }

    pub fn rest_of_column(&self, position: usize) -> [Slot; 2] {
        [self.0[(position + WIDTH) % GRID_SIZE], self.0[(position + 2 * WIDTH) % GRID_SIZE]]
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..GRID_SIZE).filter(|&position| self.0[position] != CLEARED)
    }

    pub fn face_down_positions(&self) -> impl Iterator<Item = usize> {
        (0..GRID_SIZE).filter(|&position| self.0[position] == FACE_DOWN)
    }

    pub fn cards(&self) -> impl Iterator<Item = Slot> {
        self.0.into_iter().filter(|&slot| is_card(slot))
    }

    pub fn face_down(&self) -> usize {
        self.0.iter().filter(|&&slot| slot == FACE_DOWN).count()
    }

    pub fn visible(&self) -> i32 {
        self.cards().map(i32::from).sum()
    }

    pub fn expected_sum(&self) -> f64 {
        f64::from(self.visible()) + MEAN_CARD * self.face_down() as f64
    }

    /// How far the expected sum falls when the card is placed.
    pub fn points_saved(mut self, position: usize, card: Slot, clearing: Clearing) -> f64 {
        let old = if self.0[position] == FACE_DOWN { MEAN_CARD } else { f64::from(self.0[position]) };
        let mut cleared = 0;
        self.show(position, card, clearing, |card| cleared += i32::from(card));
        old - f64::from(card) + f64::from(cleared)
    }

    /// Each position at which a card would clear a line, and that card.
    pub fn completions(&self, clearing: Clearing) -> impl Iterator<Item = (usize, Slot)> {
        self.positions().flat_map(move |position| {
            let mut rest = *self;
            rest.0[position] = CLEARED;
            let lines = lines_through(position).into_iter().filter(move |&number| number < clearing.lines());
            lines.filter_map(move |number| rest.only_value_in(number)).map(move |(card, _)| (position, card))
        })
    }

    /// Lays the card face up, and passes each card that clears to `discard`.
    pub fn show(&mut self, position: usize, card: Slot, clearing: Clearing, discard: impl FnMut(Slot)) {
        self.0[position] = card;
        let [first, second] = self.rest_of_column(position);
        let in_row = || clearing == Clearing::ColumnsAndRows && count_in(self.line(WIDTH + position / WIDTH), card) > 1;
        if first.min(second) == card || in_row() {
            self.clear(clearing, discard);
        }
    }

    pub fn clear(&mut self, clearing: Clearing, mut discard: impl FnMut(Slot)) {
        let mut before = [UNKNOWN; GRID_SIZE];
        while before != self.0 {
            before = self.0;
            for number in 0..clearing.lines() {
                if let Some((card, count @ 2..)) = self.only_value_in(number) {
                    (0..count).for_each(|_| discard(card));
                    (0..GRID_SIZE)
                        .filter(|&at| lines_through(at).contains(&number))
                        .for_each(|at| self.0[at] = CLEARED);
                }
            }
        }
    }

    /// The value of a line whose cards are all face up and equal, and how many they are.
    fn only_value_in(&self, number: usize) -> Option<(Slot, usize)> {
        let line = self.line(number);
        let lowest = line.into_iter().min().unwrap();
        let count = count_in(line, lowest);
        (is_card(lowest) && count + count_in(line, CLEARED) == WIDTH).then_some((lowest, count))
    }
}
