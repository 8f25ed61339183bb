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
const ROW_STARTS: [usize; HEIGHT] = [0, WIDTH, 2 * WIDTH];

pub type Column = [Slot; HEIGHT];

pub fn symbol(slot: Slot) -> usize {
    (slot - LOWEST_CARD) as usize
}

pub fn is_card(slot: Slot) -> bool {
    slot < FACE_DOWN
}

/// The value that two cards of the column show.
pub fn pair_in([top, middle, bottom]: Column) -> Option<Slot> {
    let pair = if top == middle || top == bottom { Some(top) } else { (middle == bottom).then_some(middle) };
    pair.filter(|&slot| is_card(slot))
}

#[derive(Clone, Copy)]
pub struct Grid(pub [Slot; GRID_SIZE]);

impl Grid {
    pub fn column(&self, position: usize) -> Column {
        ROW_STARTS.map(|row| self.0[row + position % WIDTH])
    }

    pub fn rest_of_column(&self, position: usize) -> [Slot; 2] {
        [self.0[(position + WIDTH) % GRID_SIZE], self.0[(position + 2 * WIDTH) % GRID_SIZE]]
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..GRID_SIZE).filter(|&position| self.0[position] != CLEARED)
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
    pub fn points_saved(&self, position: usize, card: Slot) -> f64 {
        let old = if self.0[position] == FACE_DOWN { MEAN_CARD } else { f64::from(self.0[position]) };
        old - f64::from(card) + if self.rest_of_column(position) == [card; 2] { f64::from(3 * card) } else { 0.0 }
    }

    /// Lays the card face up, and says whether that cleared its column.
    pub fn show(&mut self, position: usize, card: Slot) -> bool {
        self.0[position] = card;
        let clears = self.rest_of_column(position) == [card; 2];
        if clears {
            for row in ROW_STARTS {
                self.0[row + position % WIDTH] = CLEARED;
            }
        }
        clears
    }
}
