format: 1
name: restaurant
description: Find a place to eat, and ask for its details. The restaurants are invented.

slots:   # the database adds its own values
  food: [korean, welsh, vegan]

tasks:
  find:
    kind: search
    slots: [food, area, price]
    wishes: {food: 0.8, area: 0.6, price: 0.5}
    unmatched: {food: 0.3}
    details: {phone: 0.7, address: 0.6, price: 0.1}

database:
  - {name: Amber Lantern, food: chinese, area: centre, price: moderate,
     phone: 555 0110, address: 14 Fen Lane}
  - {name: Blue Ladle, food: french, area: south, price: moderate,
     phone: 555 0111, address: 20 Mill Road}
  - {name: Copper Pot, food: british, area: centre, price: cheap,
     phone: 555 0112, address: 52 High Street}
  - {name: Dancing Crane, food: chinese, area: north, price: cheap,
     phone: 555 0113, address: 29 High Street}
  - {name: Eastern Breeze, food: thai, area: west, price: moderate,
     phone: 555 0114, address: 36 Quay Street}
  - {name: Fig and Olive, food: italian, area: centre, price: moderate,
     phone: 555 0115, address: 28 Mill Road}
  - {name: Green Chilli, food: indian, area: north, price: moderate,
     phone: 555 0116, address: 25 Quay Street}
  - {name: Harbour Grill, food: british, area: north, price: moderate,
     phone: 555 0117, address: 81 Fen Lane}
  - {name: Ivory Spoon, food: french, area: north, price: cheap,
     phone: 555 0118, address: 78 Park Row}
  - {name: Jade Bowl, food: chinese, area: south, price: dear,
     phone: 555 0119, address: 32 Quay Street}
  - {name: Kettle Lane, food: british, area: centre, price: moderate,
     phone: 555 0120, address: 36 Mill Road}
  - {name: Little Naples, food: italian, area: west, price: moderate,
     phone: 555 0121, address: 1 Park Row}
  - {name: Mango Leaf, food: indian, area: west, price: dear,
     phone: 555 0122, address: 40 High Street}
  - {name: Night Market, food: thai, area: centre, price: moderate,
     phone: 555 0123, address: 55 High Street}
  - {name: Old Forge, food: british, area: north, price: moderate,
     phone: 555 0124, address: 58 Quay Street}
  - {name: Paper Moon, food: chinese, area: centre, price: moderate,
     phone: 555 0125, address: 34 Mill Road}
  - {name: Quiet Pear, food: french, area: centre, price: cheap,
     phone: 555 0126, address: 60 Fen Lane}
  - {name: Red Tandoor, food: indian, area: north, price: dear,
     phone: 555 0127, address: 69 Fen Lane}
  - {name: Salt Cellar, food: british, area: south, price: dear,
     phone: 555 0128, address: 44 Quay Street}
  - {name: Twin Peppers, food: italian, area: centre, price: cheap,
     phone: 555 0129, address: 53 Quay Street}
  - {name: Upper Crust, food: italian, area: south, price: moderate,
     phone: 555 0130, address: 24 Park Row}
  - {name: Velvet Fork, food: french, area: south, price: dear,
     phone: 555 0131, address: 76 Park Row}
  - {name: White Lotus, food: thai, area: west, price: cheap,
     phone: 555 0132, address: 42 Mill Road}
  - {name: Yellow Door, food: indian, area: centre, price: dear,
     phone: 555 0133, address: 30 Park Row}

wording:
  prompts:
    ask(food): What kind of food would you like?
    ask(area): In which part of town?
    ask(price): In what price range?
    result: Its {slot} is {value}.
