# Model-written from the senses' meanings, as a user might write it in ten minutes.
interest:
  senses:
    interest_1:
      definition: curiosity or readiness to give attention to something
      cues: [show, express, lose, little, growing, attention, buying, renewed]
    interest_2:
      definition: the quality of being interesting and catching attention
      cues: [particular, special, points, visitors, historical]
    interest_3:
      definition: a hobby or subject that someone spends time on
      cues: [hobby, pursue, personal, music, sports, other]
    interest_4:
      definition: the advantage, benefit or good of someone
      cues: [best, public, national, conflict, protect, serve, groups]
    interest_5:
      definition: a share in the ownership of a company or business
      cues: [controlling, minority, stake, owns, holds, acquire, sell, venture]
    interest_6:
      definition: money paid for the use of borrowed money
      cues: [rate, payment, loan, debt, bond, principal, income, pay]
line:
  senses:
    cord:
      definition: a thin rope, string or wire
      cues: [fishing, rope, hook, boat, pull, tie, clothes, rod]
    division:
      definition: a boundary that separates two things
      cues: [between, draw, fine, cross, blur, dividing, thin]
    formation:
      definition: a queue or row of people waiting
      cues: [wait, stand, long, people, ticket, checkout, crowd]
    phone:
      definition: a telephone connection
      cues: [telephone, phone, call, access, dial, busy, operator]
    product:
      definition: a range of goods that a company makes or sells
      cues: [product, new, sales, company, market, introduce, model, computer]
    text:
      definition: a row of written or spoken words in a poem, play or speech
      cues: [read, write, poem, speech, actor, song, words, deliver]
hard:
  senses:
    HARD1:
      definition: difficult to do or understand
      cues: [to, time, believe, imagine, find, tell, question]
    HARD2:
      definition: harsh, firm or needing great effort
      cues: [work, look, line, feelings, evidence, facts, core]
    HARD3:
      definition: solid and firm to the touch, not soft
      cues: [surface, rock, ground, soft, wood, plastic, cheese, shell]
serve:
  senses:
    SERVE2:
      definition: to function as something or have a purpose
      cues: [as, purpose, reminder, model, example, function, only]
    SERVE6:
      definition: to provide a service to an area or to customers
      cues: [airline, airport, customers, area, cities, market, route]
    SERVE10:
      definition: to give food or drink at a meal
      cues: [dinner, food, sauce, hot, wine, restaurant, meal, dish]
    SERVE12:
      definition: to hold an office or do a term of duty
      cues: [chairman, president, board, director, term, years, committee]
