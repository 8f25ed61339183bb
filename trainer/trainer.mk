# The trainer needs Rust. The server and `make test` do not.
.PHONY: weights check-trainer bot-table house-table

WEIGHTS := $(CURDIR)/service/skyjo/bots/expert/weights.bin
HOUSE_WEIGHTS := $(CURDIR)/service/skyjo/bots/expert/house-weights.bin
# Cargo finds the trainer's compiler flags only from inside its folder.
IN_TRAINER := cd trainer &&
TRAINER := cargo run --quiet --release --locked --

weights: ## Learn the expert's weights again, from those of release 1.0 and seed 1; needs Rust
	mkdir -p trainer/target
	$(IN_TRAINER) $(TRAINER) learn standard weights-1.0.bin 1 80000 > target/standard.bin
	$(IN_TRAINER) $(TRAINER) learn house weights-1.0.bin 1 50000 > target/house.bin
	mv trainer/target/standard.bin "$(WEIGHTS)"
	mv trainer/target/house.bin "$(HOUSE_WEIGHTS)"

check-trainer: $(DEV) ## Lint the trainer, and replay its games on the engine; needs Rust
	$(IN_TRAINER) cargo fmt --check && cargo clippy --quiet --locked -- --deny warnings
	($(IN_TRAINER) $(TRAINER) record standard "$(WEIGHTS)" 1 60 && $(TRAINER) record house "$(HOUSE_WEIGHTS)" 1 60) \
		| $(BIN)/python trainer/check.py

bot-table: $(RUNTIME) ## Measure the expert again, for docs/bots.md
	for seats in 2 4; do \
		$(BIN)/skyjo arena expert trainer.earlier:expert --seats $$seats --games 4000 --seed table || exit; done
	for rival in public careful normal; do for seats in 2 4 8; do \
		$(BIN)/skyjo arena expert $$rival --seats $$seats --games 4000 --seed table || exit; done; done
	for seats in 2 3 4 5 6 7 8; do $(BIN)/skyjo arena expert --seats $$seats --games 50 --seed table || exit; done
	$(BIN)/python trainer/timing.py

house-table: $(RUNTIME) ## Measure the three levels under house rules again, for docs/bots.md
	for rules in '--clearing columns_and_rows' '--rows 2 --columns 3 --opening-cards 1' \
		'--columns 3 --opening-cards 4 --clearing none' '--closer-multiplier 3 --closer-points 25'; do \
		$(BIN)/skyjo arena expert normal easy $$rules --games 500 --seed table || exit; done
