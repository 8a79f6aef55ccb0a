const WORLD = {
  meta: {"id": "levers-8-seed-1-trap", "title": "levers-8-seed-1-trap"},
  start: "hall0",
  win: {"flag": "won"},
  rooms: {
    hall0: {"name": "hall0", "desc": "A room.", "exits": {"to hall1": {"to": "hall1"}}},
    hall1: {"name": "hall1", "desc": "A room.", "exits": {"to hall0": {"to": "hall0"}}},
  },
  things: {
    lever0: {"name": "lever0", "at": "hall1", "verbs": {"pull": {"if": {"noflag": ["up0"]}, "do": [{"flag": "up0"}]}, "push": {"if": {"flag": ["up0"]}, "do": [{"unflag": "up0"}]}}},
    lever1: {"name": "lever1", "at": "inv", "portable": true, "verbs": {"pull": {"if": {"noflag": ["up1"]}, "do": [{"flag": "up1"}]}, "push": {"if": {"flag": ["up1"]}, "do": [{"unflag": "up1"}]}}},
    lever2: {"name": "lever2", "at": "hall1", "verbs": {"pull": {"if": {"noflag": ["up2"]}, "do": [{"flag": "up2"}]}, "push": {"if": {"flag": ["up2"]}, "do": [{"unflag": "up2"}]}}},
    lever3: {"name": "lever3", "at": "inv", "portable": true, "verbs": {"pull": {"if": {"noflag": ["up3"]}, "do": [{"flag": "up3"}]}, "push": {"if": {"flag": ["up3"]}, "do": [{"unflag": "up3"}]}}},
    lever4: {"name": "lever4", "at": "hall1", "verbs": {"pull": {"if": {"noflag": ["up4"]}, "do": [{"flag": "up4"}]}, "push": {"if": {"flag": ["up4"]}, "do": [{"unflag": "up4"}]}}},
    lever5: {"name": "lever5", "at": "inv", "portable": true, "verbs": {"pull": {"if": {"noflag": ["up5"]}, "do": [{"flag": "up5"}]}, "push": {"if": {"flag": ["up5"]}, "do": [{"unflag": "up5"}]}}},
    lever6: {"name": "lever6", "at": "hall1", "verbs": {"pull": {"if": {"noflag": ["up6", "up5"]}, "do": [{"flag": "up6"}]}, "push": {"if": {"flag": ["up6"], "noflag": ["up5"]}, "do": [{"unflag": "up6"}]}}},
    lever7: {"name": "lever7", "at": "inv", "portable": true, "verbs": {"pull": {"if": {"noflag": ["up7", "jammed"]}, "do": [{"flag": "up7"}]}, "push": {"if": {"flag": ["up7"], "noflag": ["jammed"]}, "do": [{"unflag": "up7"}]}}},
    gate: {"name": "gate", "at": "hall1", "verbs": {"open": {"if": {"flag": ["up0", "up1", "up2", "up3", "up5", "up6", "up7"], "noflag": ["up4"]}, "do": [{"win": true}]}}},
    crank: {"name": "crank", "at": "hall1", "verbs": {"turn": {"if": {"flag": ["up0", "up1", "up2", "up4", "up5", "up6"], "noflag": ["up3", "up7"]}, "do": [{"flag": "jammed"}]}}},
  },
};
