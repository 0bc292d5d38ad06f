/** What may follow `data-pling-`. */
export const ATTRIBUTE_NAME =
  /^(action|step|description|effect|confirm|expect|request|debounce|feedback|records?|total|search|offers|handoff|field|state|requires|ignore|name|submit|values)$/;

/** The attributes that change the meaning of what their element holds. */
export const STRUCTURAL =
  /^(data-pling-(records?|field|state|ignore|requires)|slot|role|contenteditable)$/;
