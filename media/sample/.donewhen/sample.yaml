goal: Splitting a bill three ways loses a cent. Make the shares add up to the bill.

# A script stands in for an agent, so that the sample needs no account. Try `agent: claude` instead.
agent: { command: node .donewhen/scripted-maker.js }

done:
  - run: node --test

caps: { turns: 4, cost: 1, time: 5m, stall: 3 }
