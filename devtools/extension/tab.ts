// Nothing is put in the page until the person first opens this tab.
void chrome.devtools.panels.create('Pling', '', 'panel.html');
