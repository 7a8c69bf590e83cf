from pathlib import Path

import pytest
import yaml

import dialogsim
from support.helpers import write

PIZZA = Path(__file__).parents[2] / "examples" / "pizza-bot"

SLOTS_OF_RASA_2 = """
    from_city:
      - {type: from_entity, entity: city, role: departure}
    seats:
    meal:
      - {type: from_intent, intent: affirm, value: true}
      - {type: from_intent, intent: deny, value: false}
"""
NLU = """
    nlu:
    - intent: fly
      examples:
      - text: book a flight
        metadata: {mood: calm}
      - text: book 2 seats
    - intent: inform
      examples: |
        - from [NYC]{"entity": "city", "role": "departure", "value": "New York"}
        - to [Oslo]{"entity": "city", "role": "arrival"}
        - leaving [oslo][{"entity": "city", "role": "departure"}, {"entity": "place"}]
        - [the eternal city](city:Rome)
        - [Big Smoke](city) for [two](seats)
        - [broken]{"entity": }
    - synonym: London
      examples: |
        - big smoke
    - regex: zip
      examples: |
        - \\d{5}
    stories:
    - story: book
      steps:
      - intent: fly
      - action: utter_welcome
      - action: flight_form
      - active_loop: flight_form
      - action: flight_form
      - active_loop: null
      - action: utter_confirm
      - intent: affirm
      - action: utter_thanks
      - action: utter_booked
"""
RESPONSES = """
    responses:
      utter_ask_from_city: [{text: Never used}]
      utter_ask_flight_form_from_city: [{text: "Where from, {name}?"}]
      utter_ask_seats:
        - text: How many?
          buttons: [{title: Six, payload: '/inform{{"seats": 6}}'}]
      utter_confirm: [{text: "{seats} from {from_city}?"}]
      utter_thanks: [{text: Thanks.}]
      utter_booked: [{text: "Booked from {from_city}."}]
"""


def imported(project, out):
    path, left_out = dialogsim.import_rasa(project, out)
    assert dialogsim.run(path, dialogues=50).results[0].metrics["success"].mean == 1
    return yaml.safe_load(path.read_text("utf-8")), "\n".join(left_out)


def test_a_rasa_3_project(here):
    domain, left_out = imported(PIZZA, "out")
    assert domain["tasks"]["pizza_form"]["slots"] == ["size", "topping"]
    assert domain["slots"]["topping"]["values"] == [
        "olives",
        "mushrooms",
        "ham",
        "onions",
        "peppers",
    ]
    prompts, replies = domain["wording"].values()
    assert prompts["confirm_task(pizza_form)"] == "A {size} pizza with {topping}. Is that right?"
    assert prompts["done(pizza_form)"] == "Your pizza is on its way."
    assert prompts["ask_task"] == ["How can I help?", "Let us start again. How can I help?"]
    assert replies["inform(size)"] == ["{value}", "make it {value}", "a {value} one"]
    assert len(replies["task(pizza_form)"]) == 4  # the fifth gives a size too
    assert "confirmation of the task: confirmed" in left_out


@pytest.mark.parametrize("heading", ["", "\n   required_slots:"], ids=["2.0", "2.6"])
def test_a_rasa_2_project_whose_domain_is_a_folder(here, heading):
    for folder in ("bot/domain", "bot/data/more"):
        Path(folder).mkdir(parents=True)
    write("bot/domain/forms.yml", f"forms:\n  flight_form:{heading}{SLOTS_OF_RASA_2}")
    write("bot/domain/responses.yaml", RESPONSES)
    write("bot/data/more/nlu.yml", NLU)
    write("bot/data/old.md", "## intent:greet")
    write("bot/docker-compose.yml", "{{ not YAML")
    domain, left_out = imported("bot", "out")
    assert {name: slot["values"] for name, slot in domain["slots"].items()} == {
        "from_city": ["New York", "Oslo", "Rome", "London"],
        "seats": ["two", "6"],
        "meal": ["yes", "no"],
    }
    assert domain["wording"]["prompts"] == {
        "ask(from_city)": "Where from, *?",
        "ask(seats)": "How many?",
        "confirm_task(flight_form)": "{seats} from {from_city}?",
        "done(flight_form)": "Booked from {from_city}.",
    }
    replies = domain["wording"]["replies"]
    assert replies["task(flight_form)"] == "book a flight"
    assert replies["inform(from_city)"] == ["from {value}", "leaving {value}"]
    for name in ("old.md", "utter_thanks", "zip"):
        assert name in left_out


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("intents: [greet]", "has no forms"),
        ("flows: {pay: {steps: []}}", "Rasa Pro's flows"),
        ("forms: {a: {required_slots: [x]}}\nslots:\n  x: {mappings: 3}", "domain.yml:3: slots.x"),
        ("forms: [", "not valid YAML"),
    ],
)
def test_bad_projects_are_explained(here, text, complaint):
    write("domain.yml", text)
    with pytest.raises(dialogsim.InputError, match=complaint):
        dialogsim.import_rasa(".", "out")
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("name", "form", "slots", "in_code"),
    [
        ("financial-demo", "transfer_money_form", ["PERSON", "amount-of-money"], "action_pay_cc"),
        ("helpdesk-assistant", "incident_status_form", ["email"], "action_ask_email"),
    ],
)
def test_public_projects(here, public_data, name, form, slots, in_code):
    domain, left_out = imported(public_data / "rasa" / name, "out")
    assert domain["tasks"][form]["slots"] == slots and in_code in left_out
