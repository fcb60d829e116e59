"""What a spammer with many accounts earns on an open site, beside one honest person.

python -m benchmarks.pay.spammer [--accounts 20] [--a-day 20] [--days 30] [--seed 0]
"""

import argparse

from benchmarks.pay.here import site_in_this_process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("accounts", 20), ("a-day", 20), ("days", 30), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()

    with site_in_this_process("") as site:
        from benchmarks.pay.open_site import Scenario, play

        print("| | Junk handed in | Accepted | Earned by it | Reviewing it | An honest person |")
        print("|---|---|---|---|---|---|")
        for scenario in (
            Scenario("Reviewed daily"),
            Scenario("Reviewed daily, with gold", has_gold=True),
            Scenario("Reviewed daily; 5 honest answers first", honest_answers=5),
            Scenario("Never reviewed", has_reviewers=False),
            Scenario("Never reviewed, with gold", has_reviewers=False, has_gold=True),
            Scenario("Never reviewed, with gold; 5 honest answers first", False, True, 5),
            Scenario("The same, at one answer a day", False, True, 5, a_day=1),
        ):
            found = play(scenario, site.folder, **vars(options))
            each = (found.junk, found.junk_accepted, found.junk_pay / 1e6, found.review_pay / 1e6)
            cells = [
                *(f"{n / options.accounts:.2f}" for n in each),
                f"{found.honest_pay / 1e6:.2f}",
            ]
            print(f"| {scenario.name} | {' | '.join(cells)} |", flush=True)
        print(site.command("check-ledger"))


if __name__ == "__main__":
    main()
