# The trainer needs Rust. The server and `make test` do not.
.PHONY: weights check-trainer bot-table

WEIGHTS := $(CURDIR)/service/skyjo/bots/expert/weights.bin
# Cargo finds the trainer's compiler flags only from inside its folder.
IN_TRAINER := cd trainer &&
TRAINER := cargo run --quiet --release --locked --

weights: ## Learn the expert's weights again, from seed 1; needs Rust
	$(IN_TRAINER) $(TRAINER) learn "$(WEIGHTS)" 1 100000

check-trainer: $(DEV) ## Lint the trainer, and replay its games on the engine; needs Rust
	$(IN_TRAINER) cargo fmt --check && cargo clippy --quiet --locked -- --deny warnings
	($(IN_TRAINER) $(TRAINER) record "$(WEIGHTS)" 1 100) | $(BIN)/python trainer/check.py

bot-table: $(RUNTIME) ## Measure the expert again, for docs/bots.md
	for rival in public careful normal; do for seats in 2 4 8; do \
		$(BIN)/skyjo arena expert $$rival --seats $$seats --games 4000 --seed table || exit; done; done
	for seats in 2 3 4 5 6 7 8; do $(BIN)/skyjo arena expert --seats $$seats --games 200 --seed table || exit; done
