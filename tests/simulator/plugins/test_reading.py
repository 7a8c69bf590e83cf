import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogsim
from dialogsim.plugins.bots.reading import Reader
from dialogsim.plugins.codec import Codec

DOMAIN = {
    "slots": {"city": ["Oslo", "York", "St. Louis", "東京", "Malmö"], "price": {"size": 900}},
    "tasks": {"fly": {"slots": ["city", "price"]}},
    "wording": {
        "prompts": {
            "ask": "Which {slot}?",
            "echo(city)": "{value}.",
            "confirm(city)": "{value}?",
            "confirm_task": "Fly to {city} for *{price}?",
            "done": "Booked. You're off to {city}!",
            "no_match": "Sorry.",
        }
    },
}
REPLIES = {"{city}ですか\uff1f": ["confirm(city)"], "Thanks*": [], "Sorry.": ["no_input"]}
domain = dialogsim.load(DOMAIN).only_point().domain
reader, codec = Reader(domain, REPLIES), Codec.for_manager(domain)


@pytest.mark.parametrize(
    ("text", "acts", "unmapped"),
    [
        ("which  CITY", "ask(city)", []),
        ("Oslo. Which price? \N{THUMBS UP SIGN}", "echo(city=Oslo) ask(price)", []),
        ("oslo?", "confirm(city=Oslo)", []),
        ("MALMO\N{COMBINING DIAERESIS}?", "confirm(city=Malmö)", []),
        ("St. Louis?", "confirm(city=St. Louis)", []),
        ("Hello. York.\nWhich colour?", "echo(city=York)", ["Hello.", "Which colour?"]),
        ("Fly to York for $75?", "confirm_task(fly) confirm(city=York) confirm(price=75)", []),
        (
            "Fly to New York for $7.50?",
            "confirm_task(fly) confirm(city) confirm(price)",
            ["Fly to New York for $7.50?"],
        ),
        ("Booked.\n\nYou\u2019re off to Oslo!", "done(fly) result(city=Oslo)", []),
        ("Thanks a lot! Sorry.", "no_input", []),
        ("東京ですか\uff1fOslo.", "confirm(city=東京) echo(city=Oslo)", []),
    ],
)
def test_sentences_become_acts(text, acts, unmapped):
    reading = reader.read(text)
    assert " ".join(str(codec.name(*act)) for act in reading.acts).replace('"', "") == acts
    assert reading.unmapped == unmapped


@given(st.text(" .?!\n*{}()aOslo\u3002", max_size=60))
def test_any_text_is_read_and_only_its_own_words_are_listed(text):
    assert all(set(part) <= set(text) for part in reader.read(text).unmapped)


def test_a_reply_that_nearly_fits_many_blanks_is_given_up():
    reader = Reader(domain, {"* a " * 12 + "b?": ["ask(city)"]})
    assert reader.read("a " * 90 + "b?").acts and not reader.read("b " + "a " * 90).acts


def test_an_offer_tells_the_details_in_its_sentence():
    restaurant = dialogsim.load("restaurant").only_point().domain
    replies = {"{name} serves {food} food.": ["offer"], "No {food} place.": ["not_found"]}
    text = "No Welsh place. Jade Bowl serves Chinese food. Its phone is 555 0119."
    name = Codec.for_manager(restaurant).name
    assert [str(name(*act)) for act in Reader(restaurant, replies).read(text).acts] == [
        *('not_found(food="welsh")', 'offer(name="Jade Bowl")'),
        *('result(food="chinese")', 'result(phone="555 0119")'),
    ]
