interest:
  forms: [interests]
  senses:
    money:
      definition: what a borrower pays, or a saver earns, for the use of money
      cues: [rate, rates, percent, loan, debt, mortgage, pay, savings, borrow]
    attention:
      definition: a wish to know or learn more about something; a hobby
      cues: [lost, show, keen, great, curiosity, hobby, learning, spark]
    stake:
      definition: a share in the ownership of a company or property
      cues: [controlling, minority, majority, company, owns, sold, acquired, business]

bank:
  forms: [banks]
  senses:
    river:
      definition: the sloping ground at the edge of a river, canal or lake
      cues: [river, stream, canal, water, boat, muddy, reeds, flood]
    finance:
      definition: a business that keeps its customers' money and makes loans
      cues: [account, loan, money, cash, deposit, branch, customers, central]

discharge:
  forms: [discharges, discharged, discharging]
  senses:
    release:
      definition: sending a patient home from hospital at the end of a stay
      cues: [hospital, patient, home, ward, summary, doctor, admission]
    fluid:
      definition: pus, mucus or other liquid that comes out of the body or a wound
      cues: [wound, pus, nasal, yellow, eye, ear, infection, swelling]
    electrical:
      definition: a flow of stored electricity, as from a battery or in a spark
      cues: [battery, capacitor, voltage, current, static, electric, spark, charge]
