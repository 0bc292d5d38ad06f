import {
  DataTable,
  Edit,
  EditButton,
  email,
  List,
  required,
  SearchInput,
  SelectInput,
  SimpleForm,
  TextInput,
  type MutationMode,
} from 'react-admin';
import { Records } from './records';

const STATUSES = ['active', 'trial', 'paused'];

// The server writes the mode that the demo runs in into the page.
const mutationMode = document.querySelector<HTMLMetaElement>('meta[name=mutation-mode]')
  ?.content as MutationMode | undefined;

const filters = [
  <SearchInput
    key="q"
    source="q"
    alwaysOn
    slotProps={{
      htmlInput: {
        'data-pling-action': 'customers.search',
        'data-pling-description': 'Search all customers by name, email or city',
        'data-pling-effect': 'read',
      },
    }}
  />,
];

export const CustomerList = () => (
  <List filters={filters}>
    <DataTable body={Records} bulkActionButtons={false}>
      <DataTable.Col source="name" data-pling-field="name" />
      <DataTable.Col source="email" data-pling-field="email" />
      <DataTable.Col source="city" data-pling-field="city" />
      <DataTable.Col source="status" data-pling-field="status" />
      <DataTable.Col align="right">
        <EditButton
          data-pling-action="customers.open"
          data-pling-description="Open a customer to edit"
          data-pling-effect="read"
        />
      </DataTable.Col>
    </DataTable>
  </List>
);

export const CustomerEdit = () => (
  <Edit mutationMode={mutationMode}>
    <SimpleForm
      sx={{ maxWidth: 520 }}
      data-pling-action="customers.save"
      data-pling-description="Save the open customer. A field that is left out keeps its value"
    >
      <TextInput source="name" validate={required()} />
      <TextInput source="email" validate={[required(), email()]} />
      <TextInput source="city" validate={required()} />
      <SelectInput source="status" choices={STATUSES} validate={required()} />
    </SimpleForm>
  </Edit>
);
