"""What a turn should recall, for two made-up users. A language model wrote and labelled all of it.

The thresholds in memory/relevance.py were set on CALIBRATION alone. Each message comes with words
from the passages that would help, or with none if nothing should be recalled.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cases:
    memories: str
    said: str
    messages: str

    def expectations(self) -> list[tuple[str, list[str]]]:
        pairs = (line.partition(" => ") for line in self.messages.strip().splitlines())
        return [(text, wanted.split(", ") if wanted else []) for text, _, wanted in pairs]


CALIBRATION = Cases(
    memories="""
I am allergic to peanuts
My dog is called Biscuit
My sister's birthday is on 14 March
I work as a nurse on night shifts
I drive a 2016 Honda Jazz
I prefer temperatures in Celsius
My landlord wants the rent by the 3rd of each month
I am training for a half marathon in October
My daughter is seven and loves dinosaurs
I am learning Portuguese
I take my coffee black, with no sugar
My laptop runs Ubuntu
I live in York
I am afraid of flying
My favourite author is Ursula Le Guin
The boiler was last serviced in November
I play the cello in an amateur orchestra
My shoe size is 41
The user does not drink alcohol
The user's dentist is on Mill Lane
I grow tomatoes and beans on an allotment
We are saving for a new kitchen
""",
    said="""
What is the capital of Australia?
write a poem about the sea
My knee has been sore since Sunday's run.
Remind me to call the bank at five
thanks, that was helpful
how do I boil an egg
I booked a cottage in Wales for the first week of August.
What's my dog called?
Summarise this file
I need a recipe for pancakes
Our wedding anniversary is on 2 June. Can you think of a present?
I don't understand
I'd like a list of European rivers
That is wrong, try again
My manager has asked me to give a talk on wound care.
""",
    messages="""
suggest a snack for me => peanuts
what's my dog called? => Biscuit
What is my pet's name? => Biscuit
When is my sister's birthday? => 14 March
What do I do for a living? => nurse
What car do I have? => Honda
Which tyres fit my car? => Honda
When is the rent due? => landlord
Make me a running plan for next week => marathon, knee
Ideas for a present for my daughter => dinosaurs
Which language am I studying? => Portuguese
How do I like my coffee? => coffee
How do I install Zoom on my laptop? => Ubuntu
Where do I live? => York
Should I take the plane or the train to Paris? => flying
Recommend a novel that I would like => Le Guin
Is the boiler due for a service? => boiler
What instrument do I play? => cello
I want to order new trainers, which size? => shoe
Which wine should I have with dinner? => alcohol
Where is my dentist? => Mill Lane
What should I plant this spring? => allotment
Can I eat satay sauce? => peanuts
Do I have any allergies? => peanuts
Where are we going on holiday in August? => cottage
My knee still hurts, what should I do? => knee
When is our anniversary? => anniversary
Help me outline my talk => wound care
Biscuit has been sick twice today => Biscuit
What was the name of that author I love? => Le Guin
hi
thanks
Good morning!
ok, go on
what is 17*23
What is the capital of Australia?
how do I boil an egg
write a poem about the sea
Remind me to call the bank at five
Who wrote Hamlet?
What is a baby goat called?
How does a jet engine work?
Explain compound interest
Translate "good night" into German
Why did the dinosaurs die out?
Who invented jazz?
What is the population of New York?
Tell me a joke
What time is it?
How many days are in March?
Sort the files in my Downloads folder
Write an email to the council about the bins
I don't understand
Can you make it shorter?
What is the size of the moon?
How long do black bears live?
I need a recipe for pancakes
Help me write a cover letter
What is my IP address?
Set a timer for ten minutes
How do I take a screenshot?
What can you do?
I love this, thank you
Let's play a game
Summarise this file
Show me my reminders
What is my blood type?
What is my brother's name?
""",
)

HELD_OUT = Cases(
    memories="""
I am vegetarian
My cat is named Pepper
My mother turns 70 on 9 September
I teach chemistry at a secondary school
I cycle to work on a folding bike
I want distances in kilometres
The car insurance renews every February
I swim on Tuesday and Friday mornings
My son is fifteen and plays the drums
I am studying for a sailing licence
I drink green tea, never coffee
My phone is a Pixel 7
I live in Glasgow
I get seasick easily
My favourite film is Spirited Away
The spare house key is with the neighbour at number 12
I sing in a choir on Wednesdays
I am lactose intolerant
The user has asthma and carries an inhaler
The user's accountant files the tax return in January
I keep two beehives
We are planning to convert the loft
""",
    said="""
Who painted the Mona Lisa?
draft a limerick about a frog
I have been sleeping badly since the clocks changed.
Set a reminder for the bins tonight
great, thank you
how do I remove a red wine stain
We are flying to Lisbon on 12 May for a long weekend.
What is my cat's name?
Convert this table to a chart
I want a summary of the French Revolution
My passport expires next April. Is that a problem?
I see
I'm wondering how magnets work
No, the other one
My best friend is getting married in July and I am giving a speech.
""",
    messages="""
What should I cook tonight? => vegetarian, lactose
What is my cat's name? => Pepper
Pepper keeps scratching the sofa => Pepper
When is my mum's birthday? => mother
What is my job? => chemistry
My bike has a puncture, how do I fix it? => folding bike
When does my car insurance run out? => insurance
Which days do I go to the pool? => swim
What could I get my son for Christmas? => drums
Quiz me for my sailing exam => sailing
What do I usually drink? => green tea
How do I take a screenshot on my phone? => Pixel
Which city am I in? => Glasgow
Should I book the ferry or fly? => seasick
Suggest a movie I might enjoy => Spirited
I am locked out, who has a key? => spare house key
When is choir practice? => choir
Can I have a milkshake? => lactose
Do I have any medical conditions? => asthma, lactose
Who does my taxes? => accountant
When should I harvest my honey? => beehives
How much does a loft conversion cost? => loft
Is steak a good dinner for me? => vegetarian
Why am I so tired? => sleeping
What should we see in Lisbon? => Lisbon
When do I need to renew my passport? => passport
Help me with the wedding speech => speech
How old is my son? => fifteen
Plan a chemistry lesson for my class => chemistry
What was that film I love? => Spirited
hello
thank you!
Good evening
yes please
what is 144 / 12
Who painted the Mona Lisa?
how do I remove a red wine stain
draft a limerick about a frog
Set a reminder for the bins tonight
Who discovered penicillin?
How was Pluto named?
Explain the water cycle
What is inflation?
Translate "thank you" into Italian
How do fish swim?
Where does black pepper come from?
How many pixels are in a 4K screen?
Tell me a riddle
What day is it?
How many weeks are in February?
Rename the photos in my Pictures folder
Write a complaint about a late parcel
I see
Can you make it more formal?
What is the key of Beethoven's Fifth?
Why are plants green?
I want a summary of the French Revolution
Help me make a budget spreadsheet
What is my screen resolution?
Start a stopwatch
How do I undo a commit?
Who are you?
I like that, well done
Let's start again
Convert this table to a chart
List my tasks
What is my shoe size?
What is my father's name?
""",
)
