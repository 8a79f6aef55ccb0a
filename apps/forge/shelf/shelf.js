// Marks the tales that this browser has opened or finished, from the keys that they store.
'use strict';

/** @param {string} key */
function isStored(key) {
  try {
    return localStorage.getItem(key) !== null;
  } catch {
    return false; // Storage is switched off.
  }
}

function markCards() {
  let finished = 0;
  for (const card of document.querySelectorAll('.card')) {
    const id = card.getAttribute('data-id');
    const isWon = isStored(`ws:flag:${id}-won`);
    const mark = card.querySelector('.mark');
    if (mark) mark.textContent = isWon ? 'finished' : isStored(`ws:seen:${id}`) ? 'begun' : '';
    card.classList.toggle('won', isWon);
    if (isWon) finished += 1;
  }
  const progress = document.getElementById('progress');
  if (progress) progress.textContent = finished > 0 ? ` · ${finished} finished` : '';
}

markCards();
// The Back button may restore this page without running it again, and a tale may be open in another tab.
addEventListener('pageshow', markCards);
addEventListener('storage', markCards);
