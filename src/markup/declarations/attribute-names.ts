/** What may follow `data-pling-`. */
export const ATTRIBUTE_NAME =
  /^(action|step|description|effect|confirm|expect|request|debounce|feedback|records?|total|search|offers|handoff|field|state|requires|ignore|name|submit|values)$/;
